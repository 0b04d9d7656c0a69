#include "app/gui/live/live_mode.hpp"

#include <QMenu>

#include "app/gui/live/live_panel.hpp"
#include "app/gui/window/documents.hpp"
#include "app/gui/window/main_window.hpp"

namespace twinrack::gui {

void add_live_mode(MainWindow& window, QMenu& menu, const std::function<void(QWidget*)>& add_panel) {
  auto* const link = new LiveLink(window.session(), &window);
  add_panel(new_live_panel(*link, window.state()));
  window.workspace().add_tool(new_live_badge(*link, window.state()));

  auto* const attach = new QAction("Attach to a cluster…", &window);
  attach->setObjectName("attach");
  attach->setShortcut(Qt::CTRL | Qt::Key_L);
  menu.insertAction(window.findChild<QAction*>("reload"), attach);
  window.addAction(attach);
  QObject::connect(attach, &QAction::triggered, link, [link, &window] {
    window.documents().when_edits_are_safe([link, &window] {
      ask_where_to_attach(&window, [link](const QStringList& options) { link->attach(options); });
    });
  });

  auto* const panel = window.findChild<QAction*>("live");
  panel->setVisible(false);
  // The layout of an earlier day may have had the panel open.
  QObject::connect(&window.session(), &Session::opened, link, [link, &window] {
    if (link->report().isEmpty()) window.workspace().show_part("live", false);
  });
  QObject::connect(link, &LiveLink::changed, &window, [link, panel, &window] {
    const bool has_cluster = !link->report().isEmpty();
    if (has_cluster == panel->isVisible()) return;
    panel->setVisible(has_cluster);
    window.workspace().show_part("live", has_cluster);
    QList<QStringList> recent = window.documents().recent();
    recent.removeIf([&](const QStringList& files) { return link->owns(files.value(0)); });
    window.documents().set_recent(recent);
  });
}

}  // namespace twinrack::gui
