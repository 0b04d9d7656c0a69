#pragma once

#include <QList>

class QMenu;
class QWidget;

namespace twinrack::gui {

/// Every action of the menus that has a key, under its menu's title, and what the pointer does. Returns at once.
void show_key_list(QWidget* parent, const QList<QMenu*>& menus);

}  // namespace twinrack::gui
