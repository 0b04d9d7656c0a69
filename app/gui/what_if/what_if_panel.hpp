#pragma once

#include <QWidget>

#include "app/gui/core/session.hpp"

namespace twinrack::gui {

/// The forms, what was changed and what it did. `actions` get buttons below.
QWidget* new_what_if_panel(Session& session, const QList<QAction*>& actions);

/// The what-if beside its baseline: the headline figures, and charts on shared axes.
QWidget* new_comparison_view(Session& session, QWidget* charts);

}  // namespace twinrack::gui
