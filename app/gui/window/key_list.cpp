#include "app/gui/window/key_list.hpp"

#include <QBoxLayout>
#include <QDialog>
#include <QLabel>
#include <QMenu>

#include "app/gui/core/widgets.hpp"

namespace twinrack::gui {
namespace {

QString title_row(const QString& title) {
  return "<tr><td colspan='2' style='padding-top: 8px'><b>" + title + "</b></td></tr>";
}

QString key_row(const QString& key, const QString& does) {
  return "<tr><td><nobr>" + key.toHtmlEscaped() + "&nbsp;&nbsp;</nobr></td><td><nobr>" + does.toHtmlEscaped() +
         "</nobr></td></tr>";
}

void list_keys(const QMenu& menu, QStringList& groups) {
  QString rows;
  const qsizetype place = groups.size();
  for (const QAction* action : menu.actions()) {
    if (action->menu() != nullptr) list_keys(*action->menu(), groups);
    if (!action->shortcut().isEmpty())
      rows += key_row(action->shortcut().toString(QKeySequence::NativeText), action->toolTip().section(" (", 0, 0));
  }
  if (!rows.isEmpty()) groups.insert(place, title_row(menu.title()) + rows);
}

}  // namespace

void show_key_list(QWidget* parent, const QList<QMenu*>& menus) {
  QStringList groups;
  for (const QMenu* menu : menus) list_keys(*menu, groups);
  groups << title_row("Pointer") + key_row("Click", "Select, or in a chart seek") +
                key_row("Right click", "Act on a job or node") + key_row("Double click", "One node or chart alone") +
                key_row("Wheel", "Zoom") + key_row("Shift+wheel", "Zoom the timeline's nodes") +
                key_row("Drag", "Pan, or in a chart scrub");
  auto* const dialog = new QDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setObjectName("keys");
  dialog->setWindowTitle("Keys");
  auto* const row = new QHBoxLayout(dialog);
  row->setSpacing(2 * dialog->fontMetrics().height());
  const qsizetype rows_in_a_column = groups.join("").count("<tr>") / 3 + 5;
  while (!groups.empty()) {
    QString rows = groups.takeFirst();
    while (!groups.empty() && (rows + groups.front()).count("<tr>") <= rows_in_a_column) rows += groups.takeFirst();
    QLabel* const column = new_label("key-column");
    column->setTextFormat(Qt::RichText);
    column->setText("<table cellspacing='0' cellpadding='1'>" + rows + "</table>");
    row->addWidget(column, 0, Qt::AlignTop);
  }
  dialog->open();
}

}  // namespace twinrack::gui
