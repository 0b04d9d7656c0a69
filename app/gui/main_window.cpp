#include "app/gui/main_window.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QMenu>
#include <QMessageBox>
#include <QProgressBar>
#include <QPushButton>
#include <QShortcut>
#include <QStackedWidget>
#include <QToolButton>
#include <utility>

#include "app/gui/charts_view.hpp"
#include "app/gui/cluster_view.hpp"
#include "app/gui/descriptions.hpp"
#include "app/gui/transport_bar.hpp"
#include "model/base/text.hpp"
#include "model/formats/bundled.hpp"

namespace twinrack::gui {
namespace {

enum Page { MessagePage, RunPage };

constexpr int progress_steps = 1'000;

/// In buttons and menus, "&" would underline the next letter.
QString without_mnemonics(QString text) { return text.replace('&', "&&"); }

QToolButton* new_button(const char* name, const QString& text, QMenu* menu = nullptr) {
  auto* const button = new QToolButton;
  button->setObjectName(name);
  button->setText(menu != nullptr ? text + " ▾" : text);
  button->setAccessibleName(text);
  button->setMenu(menu);
  button->setPopupMode(QToolButton::InstantPopup);
  return button;
}

QLabel* new_paragraph(const char* name) {
  auto* const label = new QLabel;
  label->setObjectName(name);
  label->setTextFormat(Qt::PlainText);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setWordWrap(true);
  label->setAlignment(Qt::AlignCenter);
  // A long path must not widen the window.
  label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  return label;
}

/// The options, less the one that starts with `prefix`.
QStringList without(QStringList options, const QString& prefix) {
  options.removeIf([&](const QString& option) { return option.startsWith(prefix); });
  return options;
}

}  // namespace

MainWindow::MainWindow(QString worker_program) : worker_program_(std::move(worker_program)), state_(new ViewState) {
  setWindowTitle("twinrack");
  setMinimumSize(smallest_window);
  setFocusPolicy(Qt::ClickFocus);
  pages_ = new QStackedWidget;
  pages_->addWidget(build_message_page());
  pages_->addWidget(build_views());
  auto* const column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(build_bar());
  column->addWidget(pages_, 1);
  // As the last child it outlives the views, which refer to it.
  state_->setParent(this);
  connect(state_, &ViewState::look_changed, this, &MainWindow::show_look);
  connect(new QShortcut(Qt::Key_Escape, this), &QShortcut::activated, this, [this] { state_->select_job(no_attempt); });
  show_look();
  setFocus();
}

QWidget* MainWindow::build_bar() {
  scene_ = new_button("scene", "Scene", build_scene_menu());
  notes_ = new_button("notes", "Notes on this run");
  notes_->hide();
  connect(notes_, &QToolButton::clicked, this, &MainWindow::show_about_run);
  transport_ = new TransportBar(*state_);
  cluster_tab_ = new_button("cluster-tab", "Cluster");
  charts_tab_ = new_button("charts-tab", "Charts");
  for (const auto& [tab, view] : {std::pair(cluster_tab_, View::Cluster), {charts_tab_, View::Charts}}) {
    tab->setCheckable(true);
    tab->setShortcut(QString::number(static_cast<int>(view) + 1));
    connect(tab, &QToolButton::clicked, this, [this, chosen = view] { show_view(chosen); });
  }
  auto* const bar = new QWidget;
  bar->setObjectName("bar");
  auto* const row = new QHBoxLayout(bar);
  row->addWidget(scene_);
  row->addWidget(transport_, 1);
  for (QToolButton* button : {cluster_tab_, charts_tab_, notes_, new_button("view", "View", build_view_menu())}) {
    row->addWidget(button);
  }
  return bar;
}

QMenu* MainWindow::build_scene_menu() {
  auto* const menu = new QMenu(this);
  for (const std::string& name : bundled_names(Bundled::Scene)) {
    // By its path, since a file of the same name in the working folder would come first.
    const RunRequest request{to_qt(find_bundled(Bundled::Scene, name).value_or(name).string())};
    menu->addAction(without_mnemonics(to_qt(name)), this, [this, request] { open(request); });
  }
  menu->addSeparator();
  addAction(menu->addAction("Open a scene…", QKeySequence::Open, this, [this] { choose_file(false); }));
  menu->addAction("Open a job log…", this, [this] { choose_file(true); });
  menu->addAction("Open a run folder…", this, [this] {
    const QString folder = QFileDialog::getExistingDirectory(this, "Open a run folder");
    if (!folder.isEmpty()) open({folder});
  });
  addAction(menu->addAction("Reload", Qt::CTRL | Qt::Key_R, this, [this] { open(request_); }));
  menu->addSeparator();
  addAction(menu->addAction("Quit", Qt::CTRL | Qt::Key_Q, this, &QWidget::close));
  return menu;
}

QMenu* MainWindow::build_view_menu() {
  auto* const menu = new QMenu(this);
  const auto add_switch = [&](const char* text, Qt::Key key, auto is_on, auto set) {
    QAction* const action = menu->addAction(text, key, this, [=] { set(!is_on()); });
    action->setCheckable(true);
    addAction(action);
    connect(menu, &QMenu::aboutToShow, action, [=] { action->setChecked(is_on()); });
  };
  add_switch(
      "Colour by user", Qt::Key_U, [this] { return state_->owners().by() == ColourBy::User; },
      [this](bool on) { state_->colour_by(on ? ColourBy::User : ColourBy::Account); });
  add_switch(
      "Dark", Qt::Key_T, [this] { return state_->theme().dark; }, [this](bool on) { set_dark(on); });
  add_switch(
      "Full screen", Qt::Key_F11, [this] { return isFullScreen(); },
      [this](bool on) { setWindowState(windowState().setFlag(Qt::WindowFullScreen, on)); });
  return menu;
}

QWidget* MainWindow::build_views() {
  cluster_ = new ClusterView(*state_);
  charts_ = new ChartsView(*state_);
  auto* const page = new QWidget;
  auto* const column = new QVBoxLayout(page);
  column->setSpacing(0);
  column->addWidget(cluster_);
  column->addWidget(charts_);
  return page;
}

QWidget* MainWindow::build_message_page() {
  headline_ = new_paragraph("headline");
  detail_ = new_paragraph("detail");
  progress_ = new QProgressBar;
  progress_->setAccessibleName("Progress");
  progress_->setTextVisible(false);
  back_ = new QPushButton("Back to the last run");
  back_->setObjectName("back");
  connect(back_, &QPushButton::clicked, this, [this] {
    loader_.reset();
    show_run();
  });
  auto* const page = new QWidget;
  auto* const row = new QHBoxLayout(page);
  auto* const column = new QVBoxLayout;
  row->addStretch(1);
  row->addLayout(column, 3);
  row->addStretch(1);
  column->setSpacing(16);
  column->addStretch(2);
  for (QWidget* part : std::initializer_list<QWidget*>{headline_, detail_, progress_}) column->addWidget(part);
  column->addWidget(back_, 0, Qt::AlignHCenter);
  column->addStretch(3);
  return page;
}

void MainWindow::choose_file(bool as_log) {
  const QString file = as_log
                           ? QFileDialog::getOpenFileName(this, "Open a job log: sacct output or SWF")
                           : QFileDialog::getOpenFileName(this, "Open a scene", {}, "Scenes (*.yaml *.yml);;All (*)");
  if (file.isEmpty()) return;
  // A log is replayed on the cluster, and with the policy, that the command line named.
  open(as_log ? RunRequest{{}, without(request_.options, "--workload=") << "--workload=" + file} : RunRequest{file});
}

void MainWindow::open(const RunRequest& request) {
  request_ = request;
  state_->set_playing(false);
  show_message("Opening…", request_.scene, true);
  loader_ = std::make_unique<RunLoader>(worker_program_, request_);
  connect(loader_.get(), &RunLoader::progressed, this, [this](qint64 done, qint64 total) {
    show_message("Simulating…", to_qt(grouped(done) + " of " + counted(total, "job")), true);
    progress_->setMaximum(progress_steps);
    progress_->setValue(static_cast<int>(progress_steps * done / std::max<qint64>(1, total)));
  });
  connect(loader_.get(), &RunLoader::loaded, this, [this](const std::shared_ptr<const Playback>& playback) {
    state_->show(playback);
    state_->set_playing(true);
    show_run();
    Q_EMIT opened();
  });
  connect(loader_.get(), &RunLoader::failed, this, [this](const QString& message, bool bad_input) {
    show_message(bad_input ? "This cannot be opened" : "The simulation failed",
                 message + "\n\nPress Ctrl+R to try again, or choose another scene from the menu.", false);
    Q_EMIT failed(message, bad_input);
  });
  progress_->setMaximum(0);
}

void MainWindow::show_message(const QString& headline, const QString& detail, bool waiting) {
  headline_->setText(headline);
  detail_->setText(detail);
  progress_->setVisible(waiting);
  back_->setVisible(state_->playback() != nullptr);
  transport_->setEnabled(false);
  pages_->setCurrentIndex(MessagePage);
}

void MainWindow::show_run() {
  const Run& run = state_->playback()->run();
  setWindowTitle(to_qt(run.title).simplified().replace("[*]", "[*][*]") + " – twinrack");
  const auto notes = std::ssize(run_notes(run));
  notes_->setText(to_qt(counted(notes, "note")));
  notes_->setVisible(notes > 0);
  transport_->setEnabled(true);
  pages_->setCurrentIndex(RunPage);
  show_look();
  setFocus();
}

void MainWindow::show_about_run() {
  QStringList notes;
  for (const std::string& note : run_notes(state_->playback()->run())) notes << to_qt(note);
  constexpr int most_shown = 8;
  auto* const box = new QMessageBox(QMessageBox::NoIcon, "Notes on this run", {}, QMessageBox::Close, this);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setTextFormat(Qt::PlainText);
  box->setText(notes.mid(0, most_shown).join("\n\n"));
  box->setDetailedText(notes.mid(most_shown).join("\n\n"));
  box->open();
}

void MainWindow::show_view(View view) {
  view_ = view;
  const int em = state_->theme().em;
  const bool with_cluster = view == View::Cluster;
  cluster_tab_->setChecked(with_cluster);
  charts_tab_->setChecked(!with_cluster);
  cluster_->setVisible(with_cluster);
  charts_->setMinimumHeight(15 * em);
  charts_->setMaximumHeight(with_cluster ? 15 * em : QWIDGETSIZE_MAX);
  pages_->widget(RunPage)->layout()->setContentsMargins(0, with_cluster ? 0 : em * 7 / 10, 0, 0);
}

void MainWindow::set_dark(bool dark) { state_->set_theme(dark, state_->theme().em); }

void MainWindow::show_look() {
  const Theme& theme = state_->theme();
  // The application's, so that menus and dialogs follow.
  QApplication::setPalette(theme.palette());
  setStyleSheet(theme.style_sheet());
  QLayout* const bar = scene_->parentWidget()->layout();
  bar->setContentsMargins(QMargins(7, 4, 7, 4) * theme.em / 10);
  bar->setSpacing(theme.em / 2);
  if (state_->playback() != nullptr) {
    const QString title = to_qt(state_->playback()->run().title).simplified();
    const QFontMetrics metrics(theme.font(TextStyle::Strong));
    scene_->setText(without_mnemonics(metrics.elidedText(title, Qt::ElideRight, 14 * theme.em)) + " ▾");
  }
  show_view(view_);
}

void MainWindow::resizeEvent(QResizeEvent* /*event*/) {
  state_->set_theme(state_->theme().dark, em_for_window(size()));
}

void MainWindow::closeEvent(QCloseEvent* /*event*/) { loader_.reset(); }

}  // namespace twinrack::gui
