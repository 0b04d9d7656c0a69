#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QToolTip>

#include "app/gui/acting/actions.hpp"
#include "app/gui/cluster/cluster_view.hpp"
#include "app/gui/core/widgets.hpp"
#include "app/gui/jobs/jobs_view.hpp"
#include "app/gui/timeline/timeline_view.hpp"
#include "app/gui/window/documents.hpp"
#include "app/gui/window/gallery.hpp"
#include "app/gui/window/main_window.hpp"
#include "model/commands/command_line.hpp"
#include "model/formats/scene_output.hpp"

namespace twinrack::gui {

QAction* MainWindow::add_action(QMenu& menu, const char* name, const QString& text, const QKeySequence& key,
                                const std::function<void()>& run) {
  QAction* const action = menu.addAction(text, key, this, run);
  action->setObjectName(name);
  addAction(action);
  return action;
}

void MainWindow::build_scene_menu() {
  QMenu& menu = *scene_menu_;
  add_action(menu, "gallery", "Bundled scenes…", Qt::CTRL | Qt::Key_G, [this] {
    show_gallery(this, state().theme(), [this](const SceneOptions& scene) { documents_->open(scene); });
  });
  const auto open = [this](const QString& file) { documents_->open_files({file}, session_.scene()); };
  add_action(menu, "open", "Open a file…", QKeySequence::Open, [=, this] {
    choose_file(this, FileChoice::Open, "Open a scene, a log, a slurm.conf or a batch script", {}, open);
  });
  add_action(menu, "open-run", "Open a run folder…", Qt::CTRL | Qt::SHIFT | Qt::Key_O,
             [=, this] { choose_file(this, FileChoice::Folder, "Open a run folder", {}, open); });
  QMenu* const recent = menu.addMenu("Recent");
  recent->setObjectName("recent");
  connect(recent, &QMenu::aboutToShow, this, [this, recent] { documents_->list_recent_in(*recent); });
  add_action(menu, "reload", "Reload", Qt::CTRL | Qt::Key_R, [this] { session_.reload(); });
  menu.addSeparator();
  add_action(menu, "save", "Save the scene", QKeySequence::Save, [this] { documents_->save(false); });
  add_action(menu, "save-as", "Save the scene as…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] {
    documents_->save(true);
  })->setIconText("Save…");
  add_action(menu, "save-run", "Save the run…", Qt::CTRL | Qt::Key_E, [this] { documents_->save_run(); });
  add_action(menu, "copy-command", "Copy the command line", Qt::CTRL | Qt::SHIFT | Qt::Key_C, [this] {
    std::string line = "twinrack run";
    for (const std::string& argument : arguments_of(session_.options())) line += ' ' + shell_word(argument);
    QApplication::clipboard()->setText(to_qt(line));
    QToolTip::showText(QCursor::pos(), "Copied", this);
  })->setIconText("Copy command");
  menu.addSeparator();
  add_action(menu, "quit", "Quit", Qt::CTRL | Qt::Key_Q, [this] { close(); });
}

void MainWindow::build_act_menu() {
  QAction* const undo = add_action(*act_menu_, "undo", "Undo", QKeySequence::Undo, [this] { session_.undo(); });
  QAction* const redo =
      add_action(*act_menu_, "redo", "Redo", Qt::CTRL | Qt::SHIFT | Qt::Key_Z, [this] { session_.redo(); });
  redo->setShortcuts({redo->shortcut(), Qt::CTRL | Qt::Key_Y});
  const auto name_steps = [=, this] {
    for (const auto& [action, verb, label] :
         {std::tuple(undo, "Undo", session_.undo_label()), {redo, "Redo", session_.redo_label()}}) {
      action->setToolTip(verb);
      action->setText(label.isEmpty() ? QString(verb)
                                      : QString("%1: %2").arg(verb, without_mnemonics(label.simplified().left(60))));
      action->setEnabled(!label.isEmpty());
    }
  };
  connect(&session_, &Session::edits_changed, this, name_steps);
  name_steps();
  act_menu_->addSeparator();
  actions_->add_to(*act_menu_);
  addActions(act_menu_->actions());
}

void MainWindow::build_view_menu() {
  parts_menu_ = view_menu_->addMenu("Show");
  add_time_actions(*view_menu_->addMenu("Time"));
  add_zoom_actions(*view_menu_->addMenu("Zoom"));
  view_menu_->addSeparator();
  add_look_actions(*view_menu_);
  view_menu_->addSeparator();
  add_action(*view_menu_, "find", "Find a job", QKeySequence::Find, [this] {
    workspace_->show_part("jobs");
    findChild<JobsView*>()->focus_filter();
  });
  add_action(*view_menu_, "deselect", "Select nothing", Qt::Key_Escape, [this] {
    state().select_job(no_attempt);
    setFocus();
  });
}

void MainWindow::add_time_actions(QMenu& menu) {
  ViewState& clock = state();
  add_action(menu, "play-or-pause", "Play or pause", Qt::Key_Space, [&clock] { clock.set_playing(!clock.playing()); });
  add_action(menu, "next-event", "Next event", Qt::Key_N, [&clock] { clock.seek_next_event(); });
  add_action(menu, "step-back", "A second of play back", Qt::Key_Comma,
             [&clock] { clock.seek(clock.now() - clock.speed().per_second); });
  add_action(menu, "step-on", "A second of play on", Qt::Key_Period,
             [&clock] { clock.seek(clock.now() + clock.speed().per_second); });
  add_action(menu, "to-start", "To the start", Qt::Key_Home, [&clock] { clock.seek_start(); });
  add_action(menu, "to-end", "To the end", Qt::Key_End, [&clock] { clock.seek(never); });
  add_action(menu, "slower", "Slower", Qt::Key_Minus, [&clock] { clock.set_speed_index(clock.speed_index() - 1); });
  add_action(menu, "faster", "Faster", {}, [&clock] {
    clock.set_speed_index(clock.speed_index() + 1);
  })->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
}

// In the cluster view these move the nodes, and in the others the time range.
void MainWindow::add_zoom_actions(QMenu& menu) {
  constexpr double step = 1.5, stride = 0.15;
  const auto cluster = [this] {
    return workspace_->shown_at(Workspace::Place::Centre) == "cluster" ? findChild<ClusterView*>() : nullptr;
  };
  const auto zoom = [=, this](double factor) {
    const Interval range = state().range();
    const Seconds about =
        state().hovered().value_or(range.contains(state().now()) ? state().now() : (range.from + range.to) / 2);
    cluster() != nullptr ? cluster()->zoom(factor) : state().zoom(factor, about);
  };
  const auto pan = [=, this](double part) { cluster() != nullptr ? cluster()->pan(part) : state().pan(part); };
  add_action(menu, "zoom-in", "Zoom in", Qt::Key_W, [=] { zoom(step); });
  add_action(menu, "zoom-out", "Zoom out", Qt::Key_S, [=] { zoom(1 / step); });
  add_action(menu, "pan-left", "Pan left", Qt::Key_A, [=] { pan(-stride); });
  add_action(menu, "pan-right", "Pan right", Qt::Key_D, [=] { pan(stride); });
  add_action(menu, "fewer-rows", "Fewer nodes in the timeline", Qt::SHIFT | Qt::Key_W,
             [this] { findChild<TimelineView*>()->zoom_rows(step); });
  add_action(menu, "more-rows", "More nodes in the timeline", Qt::SHIFT | Qt::Key_S,
             [this] { findChild<TimelineView*>()->zoom_rows(1 / step); });
  add_action(menu, "fit", "Show all", Qt::Key_F, [=, this] {
    state().set_range(state().span());
    cluster() != nullptr ? cluster()->show_all() : findChild<TimelineView*>()->show_all_rows();
  });
}

void MainWindow::add_look_actions(QMenu& menu) {
  add_action(menu, "next-colouring", "Colour by the next key", Qt::Key_U, [this] {
    if (state().run())
      state().colour_by(
          static_cast<ColourBy>((static_cast<std::size_t>(state().owners().by()) + 1) % colour_by_names.size()));
  });
  const auto add_switch = [&](const char* name, const char* text, Qt::Key key, const std::function<bool()>& is_on,
                              const std::function<void(bool)>& set) {
    QAction* const action = add_action(menu, name, text, key, [=] { set(!is_on()); });
    action->setCheckable(true);
    connect(&menu, &QMenu::aboutToShow, action, [=] { action->setChecked(is_on()); });
  };
  for (const auto& [name, text, key, part] : {std::tuple("dark", "Dark", Qt::Key_T, &Look::dark),
                                              {"projector", "Projector", Qt::Key_P, &Look::projector},
                                              {"reduced-motion", "Reduced motion", Qt::Key_M, &Look::reduced_motion}}) {
    add_switch(
        name, text, key, [this, which = part] { return state().theme().look.*which; },
        [this, which = part](bool on) {
          Look look = state().theme().look;
          look.*which = on;
          set_look(look);
        });
  }
  add_switch(
      "full-screen", "Full screen", Qt::Key_F11, [this] { return isFullScreen(); },
      [this](bool on) { setWindowState(windowState().setFlag(Qt::WindowFullScreen, on)); });
}

}  // namespace twinrack::gui
