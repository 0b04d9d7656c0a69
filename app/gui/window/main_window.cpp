#include "app/gui/window/main_window.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QLabel>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QSettings>
#include <QStackedWidget>
#include <QToolButton>
#include <utility>

#include "app/gui/acting/actions.hpp"
#include "app/gui/core/canvas.hpp"
#include "app/gui/core/widgets.hpp"
#include "app/gui/window/documents.hpp"
#include "app/gui/window/key_list.hpp"
#include "app/gui/window/status_parts.hpp"
#include "app/gui/window/transport_bar.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {

MainWindow::MainWindow(QString worker_program)
    : session_(std::move(worker_program)),
      workspace_(new Workspace(session_.state())),
      documents_(new Documents(session_, this)),
      actions_(new Actions(session_, this)),
      banner_(new Banner(session_)),
      scene_menu_(new QMenu("Scene", this)),
      act_menu_(new QMenu("Act", this)),
      view_menu_(new QMenu("View", this)),
      pages_(new QStackedWidget) {
  setWindowTitle("twinrack");
  setMinimumSize(smallest_window);
  setFocusPolicy(Qt::ClickFocus);
  setAcceptDrops(true);
  build_scene_menu();
  build_act_menu();
  build_view_menu();
  pages_->addWidget(build_empty_page());
  pages_->addWidget(workspace_);
  auto* const column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(build_bar());
  column->addWidget(banner_);
  column->addWidget(pages_, 1);
  add_parts();
  add_view_tools();
  new_progress_card(session_, workspace_->centre());

  connect(documents_, &Documents::said, banner_, &Banner::say);
  connect(documents_, &Documents::script_opened, actions_, &Actions::ask_to_submit);
  connect(&state(), &ViewState::look_changed, this, &MainWindow::show_look);
  connect(&state(), &ViewState::run_changed, this, &MainWindow::show_title);
  connect(&session_, &Session::edits_changed, this, &MainWindow::show_title);
  connect(&state(), &ViewState::opened, this, [this] {
    pages_->setCurrentWidget(workspace_);
    transport_->setEnabled(true);
    setFocus();
  });
  show_look();
  setFocus();
}

// The children refer to the session, which as a member would go first.
MainWindow::~MainWindow() {
  session_.blockSignals(true);
  state().blockSignals(true);
  while (!children().empty()) delete children().back();
}

QWidget* MainWindow::build_bar() {
  scene_ = new_tool_button("scene", "Scene", scene_menu_);
  transport_ = new TransportBar(state());
  transport_->setEnabled(false);
  QAction* const keys = add_action(*view_menu_, "show-keys", "Keys", Qt::Key_Question, [this] {
    show_key_list(this, {scene_menu_, act_menu_, view_menu_});
  });
  QToolButton* const help = new_tool_button("help", "Keys");
  help->setText("?");
  connect(help, &QToolButton::clicked, keys, &QAction::trigger);
  auto* const bar = new QWidget;
  bar->setObjectName("bar");
  auto* const row = new QHBoxLayout(bar);
  row->addWidget(scene_);
  row->addWidget(transport_, 1);
  for (QToolButton* button :
       {new_tool_button("act", "Act", act_menu_), new_tool_button("view", "View", view_menu_), help})
    row->addWidget(button);
  return bar;
}

QWidget* MainWindow::build_empty_page() {
  QLabel* const headline = new_label("headline", "Nothing is open. Drop a scene, a run, a slurm.conf or a log here.");
  auto* const page = new QWidget;
  auto* const column = new QVBoxLayout(page);
  auto* const buttons = new QHBoxLayout;
  buttons->addStretch();
  for (const char* name : {"gallery", "open"}) {
    auto* const action = findChild<QAction*>(name);
    buttons->addWidget(new_action_button(action, action->text()));
  }
  buttons->addStretch();
  column->addStretch();
  column->addWidget(headline, 0, Qt::AlignHCenter);
  column->addLayout(buttons);
  column->addStretch();
  connect(&session_, &Session::busy_changed, page, [this, page] {
    for (QWidget* part : page->findChildren<QWidget*>()) part->setVisible(!session_.busy());
  });
  return page;
}

void MainWindow::show_title() {
  if (!state().run()) return;
  const QString title = to_qt(state().run()->run().title).simplified();
  setWindowTitle(QString(title).replace("[*]", "[*][*]") + "[*] – twinrack");
  setWindowModified(session_.has_unsaved_edits());
  const QFontMetrics metrics(state().theme().font(TextStyle::Strong));
  scene_->setText(without_mnemonics(metrics.elidedText(title, Qt::ElideRight, 14 * state().theme().em)) + " ▾");
  const auto notes = std::ssize(state().run()->notes);
  notes_->setText(to_qt(counted(notes, "note")));
  notes_->setVisible(notes > 0);
}

void MainWindow::show_notes() {
  QStringList notes;
  for (const std::string& note : state().run()->notes) notes << to_qt(note);
  constexpr int most_shown = 8;
  auto* const box = new QMessageBox(QMessageBox::NoIcon, "Notes on this run", {}, QMessageBox::Close, this);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setTextFormat(Qt::PlainText);
  box->setText(notes.mid(0, most_shown).join("\n\n"));
  box->setDetailedText(notes.mid(most_shown).join("\n\n"));
  box->open();
}

void MainWindow::set_look(Look look) {
  // From the back of a room, the picture matters more than the small print beside it.
  if (look.projector != state().theme().look.projector &&
      (look.projector || workspace_->shown_at(Workspace::Place::Side).isEmpty()))
    workspace_->show_part("inspector", !look.projector);
  state().set_theme(look, em_for_window(size(), look));
}

void MainWindow::show_look() {
  const Theme& theme = state().theme();
  if (const QString sheet = theme.style_sheet(); sheet != styleSheet()) {
    // The application's, so that menus and dialogs follow.
    QApplication::setPalette(theme.palette());
    setStyleSheet(sheet);
  }
  QLayout* const bar = scene_->parentWidget()->layout();
  bar->setContentsMargins(QMargins(7, 4, 7, 1) * theme.em / 10);
  bar->setSpacing(theme.em / 2);
  show_title();
}

void MainWindow::store(QSettings& settings) {
  const Look look = state().theme().look;
  settings.setValue("geometry", saveGeometry());
  settings.setValue("dark", look.dark);
  settings.setValue("projector", look.projector);
  settings.setValue("reduced_motion", look.reduced_motion);
  if (const auto by = state().chosen_colouring()) settings.setValue("colour", static_cast<int>(*by));
  settings.beginWriteArray("recent");
  for (int i = 0; i < documents_->recent().size(); ++i) {
    settings.setArrayIndex(i);
    settings.setValue("files", documents_->recent()[i]);
  }
  settings.endArray();
  workspace_->store(settings);
}

void MainWindow::restore(const QSettings& settings) {
  restoreGeometry(settings.value("geometry").toByteArray());
  set_look({settings.value("dark").toBool(), settings.value("projector").toBool(),
            settings.value("reduced_motion").toBool()});
  if (const auto by = settings.value("colour", -1).toUInt(); by < colour_by_names.size())
    state().colour_by(static_cast<ColourBy>(by));
  QList<QStringList> recent;
  for (int i = 1; settings.contains(QString("recent/%1/files").arg(i)); ++i)
    recent << settings.value(QString("recent/%1/files").arg(i)).toStringList();
  documents_->set_recent(recent);
  workspace_->restore(settings);
}

void MainWindow::resizeEvent(QResizeEvent* /*event*/) { set_look(state().theme().look); }

void MainWindow::closeEvent(QCloseEvent* event) {
  if (may_close_ || !session_.has_unsaved_edits()) return session_.cancel();
  event->ignore();
  documents_->when_edits_are_safe([this] {
    may_close_ = true;
    close();
  });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  QStringList files;
  for (const QUrl& url : event->mimeData()->urls()) {
    if (url.isLocalFile()) files << url.toLocalFile();
  }
  // Never as a move, which would have the file manager delete them.
  event->setDropAction(Qt::CopyAction);
  event->accept();
  documents_->open_files(files, session_.scene());
}

}  // namespace twinrack::gui
