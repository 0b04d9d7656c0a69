#include "model/commands/twin/twin_server.hpp"

#include <algorithm>
#include <cmath>

#include "model/base/text.hpp"
#include "model/commands/twin/checkpoints.hpp"
#include "model/commands/twin/observer.hpp"
#include "model/formats/scene_jobs.hpp"
#include "model/formats/scene_shell.hpp"
#include "model/scheduler/controller/controller.hpp"
#include "model/workload/generator.hpp"

namespace twinrack {
namespace {

using AnswerKind = TwinAnswer::Kind;

class TwinServer {
public:
  TwinServer(int socket, const Stage& stage) : socket_(socket), stage_(stage), checkpoints_(socket) {}

  void serve() {
    for (TwinRequest request; receive_message(socket_, request);) {
      try {
        send_message(socket_, answer(request));
      } catch (const Checkpoints::Resumed&) {
        send_message(socket_, TwinAnswer{.kind = AnswerKind::WentBack});
      }
    }
  }

private:
  TwinAnswer answer(const TwinRequest& request) {
    if (playout_ && (request.until < playout_->now() || !only_adds(options_, request.scene))) {
      if (checkpoints_.any()) Checkpoints::go_back();
      return {.kind = AnswerKind::Exhausted};
    }
    if (playout_) request.will_go_back ? checkpoints_.take() : checkpoints_.take_if_due();
    try {
      if (!take_scene(request.scene)) return {.kind = AnswerKind::Exhausted};
    } catch (const InputError& error) {
      return {.kind = AnswerKind::Refused, .error = error.what()};
    }
    while (play_next(request.until)) continue;
    bool is_stuck = false;
    for (const std::int64_t id : request.awaited) is_stuck |= !await(id);
    for (const Seconds whole{std::ceil(playout_->now().value)}; !request.awaited.empty() && play_next(whole);) continue;
    TwinAnswer answer =
        observer_->describe(request.wants_details, [&](const TwinAnswer& part) { send_message(socket_, part); });
    if (is_stuck) answer.kind = AnswerKind::Stuck;
    unused_id_ = answer.site.unused_id;
    return answer;
  }

  bool play_next(Seconds until) {
    constexpr unsigned moments_between_looks = 32;
    if (++moments_ % moments_between_looks == 0) checkpoints_.take_if_due();
    return playout_->play_next(until);
  }

  bool take_scene(const SceneOptions& options) {
    if (!playout_) {
      start(read_scene_source(options));
    } else if (options.settings.size() > options_.settings.size() && !playout_->adopt(grown_scene(options))) {
      return false;
    }
    options_ = options;
    return true;
  }

  void start(SceneSource source) {
    if (const Field shell = source["shell"]) shell_only_.root.set("shell", shell.document());
    Scene scene = load_scene_for_terminal(std::move(source));
    // With more jobs than this added, the worker is replaced. The room grows with what has been typed.
    constexpr std::size_t least_room = 4'096;
    const auto typed = std::ranges::count_if(scene.workload.jobs, [&](const Job& job) {
      return job.program >= 0 && scene.workload.programs[job.program].script;
    });
    observer_.emplace(playout_.emplace(std::move(scene), stage_, least_room + typed));
  }

  /// What the terminal adds depends on nothing else in the scene, which then need not be read again.
  Scene grown_scene(const SceneOptions& options) {
    SceneSource added = shell_only_;
    for (const std::string& setting : std::span(options.settings).subspan(options_.settings.size()))
      apply_setting(added, setting);
    const auto is_new_typed_job = [&](const Field& job) {
      return job["typed"] && job["id"].parsed(to_number<std::int64_t>, "a number") >= unused_id_;
    };
    const auto names_no_job = [](const Field& event) {
      return event["do"].document().scalar.find('{') == std::string::npos;
    };
    if (playout_->scene().workload.demand.is_resampled() ||
        !std::ranges::all_of(added["jobs"].items(), is_new_typed_job) ||
        !std::ranges::all_of(added["events"].items(), names_no_job))
      return load_unresolved_scene(read_scene_source(options));
    Scene scene = playout_->scene();
    std::erase_if(scene.workload.jobs, [](const Job& job) { return job.submit == never; });
    read_jobs_and_events(added, scene.baseline ? *scene.baseline : scene.cluster, scene);
    // It now has the defaults too.
    if (const Field shell = added["shell"]) shell_only_.root.set("shell", shell.document());
    return scene;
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

  /// False if it takes longer than a scene may last.
  bool await(std::int64_t id) {
    // Nodes go on failing up to any moment that is given, even when nothing else can happen.
    const Seconds until = playout_->scene().workload.demand.node_mtbf == never ? longest_scene : never;
    for (const JobIndex job : playout_->scheduler().controller().dependencies.with_id({id})) {
      while (is_under_way(job)) {
        if (!play_next(until) || playout_->now() >= longest_scene) return false;
      }
    }
    return true;
  }

  int socket_;
  const Stage& stage_;
  Checkpoints checkpoints_;
  SceneOptions options_;
  SceneSource shell_only_;
  std::int64_t unused_id_ = std::numeric_limits<std::int64_t>::max();
  unsigned moments_ = 0;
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

void serve_terminal(int socket, const Stage& stage) { TwinServer(socket, stage).serve(); }

}  // namespace twinrack
