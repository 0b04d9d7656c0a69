#pragma once

#include <functional>

#include "app/gui/live/live_link.hpp"

class QWidget;

namespace twinrack::gui {

/// The state of the link, the coming starts with their range, the drift, and what cannot be seen.
QWidget* new_live_panel(LiveLink& link, ViewState& state);
/// Says in any view whether the cluster is live or stale, and takes the clock back to its present.
QWidget* new_live_badge(LiveLink& link, ViewState& state);

/// Asks where the cluster is, and gives the options for `twinrack attach`. Returns at once.
void ask_where_to_attach(QWidget* parent, const std::function<void(const QStringList&)>& then);

}  // namespace twinrack::gui
