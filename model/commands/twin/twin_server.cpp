#include "model/commands/twin/twin_server.hpp"

#include <algorithm>
#include <cmath>

#include "model/commands/twin/observer.hpp"
#include "model/formats/scene_shell.hpp"
#include "model/scheduler/controller/controller.hpp"

namespace twinrack {
namespace {

/// With more jobs than this added, the worker is replaced.
constexpr std::size_t room_for_jobs = 4'096;

class TwinServer {
public:
  explicit TwinServer(const Stage& stage) : stage_(stage) {}

  TwinAnswer answer(const TwinRequest& request) {
    try {
      if (!take_scene(request)) return {.must_restart = true};
    } catch (const InputError& error) {
      return {.error = error.what()};
    }
    TwinAnswer answer;
    while (playout_->play_next(request.until)) continue;
    for (const std::int64_t id : request.awaited) answer.is_stuck |= !await(id);
    for (const Seconds whole{std::ceil(playout_->now().value)}; !request.awaited.empty() && playout_->play_next(whole);)
      continue;
    observer_->describe(answer);
    return answer;
  }

private:
  bool take_scene(const TwinRequest& request) {
    if (!playout_) {
      source_ = read_scene_source(request.scene);
      observer_.emplace(playout_.emplace(load_scene_for_terminal(source_), stage_, room_for_jobs));
    } else if (request.until < playout_->now() || !only_adds(options_, request.scene)) {
      return false;
    } else if (const auto added = std::span(request.scene.settings).subspan(options_.settings.size()); !added.empty()) {
      SceneSource source = source_;
      for (const std::string& setting : added) apply_setting(source, setting);
      if (!playout_->adopt(load_unresolved_scene(source))) return false;
      source_ = std::move(source);
    }
    options_ = request.scene;
    return true;
  }

  bool is_under_way(JobIndex job) {
    Controller& controller = playout_->scheduler().controller();
    const JobStatus& status = controller.status[job];
    if (status.phase == Phase::Unsubmitted) return false;
    const JobState state = controller.attempt_of(job).state;
    if (state == JobState::Pending)
      return status.hold == Reason::None && status.reason != Reason::DependencyNeverSatisfied;
    return state <= JobState::Suspended && !playout_->programs().awaits_typing(job);
  }

  bool await(std::int64_t id) {
    for (const JobIndex job : playout_->scheduler().controller().dependencies.with_id({id})) {
      while (is_under_way(job)) {
        if (!playout_->play_next(never)) return false;
      }
    }
    return true;
  }

  const Stage& stage_;
  SceneOptions options_;
  SceneSource source_;
  std::optional<Playout> playout_;
  std::optional<Observer> observer_;
};

}  // namespace

Scene load_scene_for_terminal(SceneSource source) {
  Scene scene = load_unresolved_scene(std::move(source));
  Document no_keys = Document::map();
  if (!scene.shell) scene.shell = read_shell_setup(no_keys, scene.baseline ? *scene.baseline : scene.cluster);
  return scene;
}

void serve_terminal(int socket, const Stage& stage) {
  TwinServer server(stage);
  for (TwinRequest request; receive_message(socket, request) && send_message(socket, server.answer(request));) continue;
}

}  // namespace twinrack
