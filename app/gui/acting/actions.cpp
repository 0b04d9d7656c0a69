#include "app/gui/acting/actions.hpp"

#include <QAction>
#include <QMenu>
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "app/gui/acting/dialogs.hpp"
#include "app/gui/core/canvas.hpp"
#include "model/commands/command_line.hpp"
#include "model/formats/scene_output.hpp"

namespace twinrack::gui {
namespace {

std::int64_t next_job_id(const ViewState& state) {
  std::int64_t last = state.run()->run().cluster.slurm.first_job_id - 1;
  for (const SharedRun& run : {state.run(), state.baseline()}) {
    if (!run) continue;
    for (const Attempt& job : run->run().history.attempts) last = std::max(last, job.id.number);
  }
  return last + 1;
}

}  // namespace

Actions::Actions(Session& session, QWidget* window) : QObject(window), session_(session), window_(window) {
  submit_ = add("submit", "Submit a job…", "Submit…", Qt::CTRL | Qt::Key_N, [this] { ask_to_submit({}); });
  reserve_ = add("reserve", "Reserve nodes…", "Reserve…", Qt::Key_R, [this] { ask_to_reserve(); });
  add_for_job("cancel-job", "Cancel", Qt::Key_Delete, "scancel");
  add_for_job("hold", "Hold", Qt::Key_H, "scontrol hold");
  add_for_job("release", "Release", Qt::SHIFT | Qt::Key_H, "scontrol release");
  add_for_job("requeue", "Requeue", Qt::SHIFT | Qt::Key_R, "scontrol requeue");
  add_for_node("drain", "Drain", Qt::CTRL | Qt::Key_D, "State=DRAIN Reason=admin");
  add_for_node("fail", "Fail", Qt::Key_X, "State=DOWN Reason=failure");
  add_for_node("resume", "Resume", Qt::SHIFT | Qt::Key_X, "State=RESUME");

  ViewState& state = session.state();
  connect(&state, &ViewState::selection_changed, this, &Actions::enable);
  connect(&state, &ViewState::time_changed, this, &Actions::enable);
  connect(&session, &Session::opened, this, [this] { submitted_.reset(); });
  connect(&session, &Session::recomputed, this, [this, &state] {
    const std::optional<JobId> id = std::exchange(submitted_, std::nullopt);
    if (!id) return;
    const std::vector<Attempt>& attempts = state.run()->run().history.attempts;
    const auto found = std::ranges::find(attempts, id->number, [](const Attempt& job) { return job.id.number; });
    if (found != attempts.end()) state.select_job(static_cast<AttemptId>(found - attempts.begin()));
  });
  enable();
}

QAction* Actions::add(const char* name, const QString& text, const QString& brief, const QKeySequence& key,
                      const std::function<void()>& run) {
  auto* const action = new QAction(text, this);
  action->setObjectName(name);
  action->setIconText(brief);
  action->setShortcut(key);
  action->setAutoRepeat(false);
  connect(action, &QAction::triggered, this, run);
  return action;
}

void Actions::add_for_job(const char* name, const QString& verb, const QKeySequence& key, const char* command) {
  on_selection_ << add(name, verb + " the job", verb, key, [=, this] {
    const std::string id = to_string(session_.state().playback()->attempt(session_.state().selected_job()).id);
    session_.act(verb + " job " + to_qt(id),
                 {event_setting(session_.acting_time(), fmt::format("{} {}", command, id))});
  });
}

void Actions::add_for_node(const char* name, const QString& verb, const QKeySequence& key, const char* change) {
  on_selection_ << add(name, verb + " the node", verb, key, [=, this] {
    const std::string node =
        session_.state().run()->run().cluster.nodes[session_.state().selected_node().value_or(0)].name;
    session_.act(verb + ' ' + to_qt(node),
                 {event_setting(session_.acting_time(),
                                fmt::format("scontrol update NodeName={} {}", shell_word(node), change))});
  });
}

void Actions::add_to(QMenu& menu) const {
  menu.addActions({submit_, reserve_});
  menu.addSeparator();
  menu.addActions(on_selection_);
}

void Actions::enable() {
  const ViewState& state = session_.state();
  const Playback* const playback = state.playback();
  std::optional<JobState> job;
  bool is_held = false;
  if (const AttemptId id = state.selected_job();
      id != no_attempt && playback->attempt(id).started_by != StartedBy::Login) {
    job = playback->state_at(id, state.now());
    const Reason reason = playback->wait_at(id, state.now()).reason;
    is_held = reason == Reason::JobHeldUser || reason == Reason::JobHeldAdmin;
  }
  std::optional<NodeHealth> node;
  if (state.selected_node()) {
    node = NodeHealth::Up;
    for (const int index : playback->outages_at(state.now())) {
      if (const Outage& outage = playback->run().history.outages[index]; outage.node == state.selected_node())
        node = outage.health;
    }
  }
  const bool waits = job == JobState::Pending;
  const bool has_nodes = job == JobState::Running || job == JobState::Suspended;
  const std::pair<const char*, bool> enabled[] = {{"submit", playback != nullptr},
                                                  {"reserve", playback != nullptr},
                                                  {"cancel-job", waits || has_nodes},
                                                  {"hold", waits && !is_held},
                                                  {"release", waits && is_held},
                                                  {"requeue", has_nodes},
                                                  {"drain", node == NodeHealth::Up},
                                                  {"fail", node && node != NodeHealth::Down},
                                                  {"resume", node && node != NodeHealth::Up}};
  for (const auto& [name, on] : enabled) findChild<QAction*>(name)->setEnabled(on);
}

void Actions::ask_to_submit(const QString& script) {
  if (!session_.state().run()) return;
  show_submit_dialog(window_, session_.state(), script, [this](Document job) {
    submitted_ = JobId{std::max(next_job_id(session_.state()), submitted_.value_or(JobId{}).number + 1)};
    job.add("id", Document::of(to_string(*submitted_)));
    job.add("at", Document::of(scene_time(session_.acting_time())));
    session_.act("Submit job " + to_qt(to_string(*submitted_)), {appending("jobs", job)});
  });
}

void Actions::ask_to_reserve() {
  show_reserve_dialog(window_, session_.state(), [this](const QString& name, const std::string& command) {
    session_.act("Reserve " + name, {event_setting(session_.acting_time(), command)});
  });
}

}  // namespace twinrack::gui
