#pragma once

#include <functional>

class QMenu;
class QWidget;

namespace twinrack::gui {

class MainWindow;

/// Gives the window its LiveLink, the item in `menu` that attaches it, the badge and the panel.
void add_live_mode(MainWindow& window, QMenu& menu, const std::function<void(QWidget*)>& add_panel);

}  // namespace twinrack::gui
