#include "model/run/playout.hpp"

#include <algorithm>

#include "model/base/text.hpp"
#include "model/run/resumable_playout.hpp"
#include "model/scheduler/controller/controller.hpp"

namespace twinrack {
namespace {

/// A spare job is never submitted. Its dependency has the scheduler keep track of what later jobs may depend on.
Scene with_spare_jobs(Scene scene, std::size_t count) {
  if (scene.workload.demand.users_wait) return scene;
  scene.workload.jobs.insert(scene.workload.jobs.end(), count,
                             {.id = {-1}, .dependency = Symbol("singleton"), .submit = never});
  return scene;
}

Symbol terminal_user(const Scene& scene) { return scene.shell ? Symbol(scene.shell->user) : Symbol(); }

}  // namespace

Playout::Playout(Scene scene, const Stage& stage, std::size_t spare_jobs)
    : scene_(with_spare_jobs(std::move(scene), spare_jobs)),
      stops_at_(stage.stops_at),
      arrivals_(scene_.workload),
      failures_(scene_.workload.demand.node_mtbf == never ? std::nullopt : std::optional<NodeFailures>(scene_)),
      scheduler_(scene_.cluster, scene_.workload.jobs, scheduler_options(spare_jobs > 0, stage.exhaustive)),
      machine_(stage.start_machine(scene_.cluster, spare_jobs > 0 || !scene_.workload.programs.empty())),
      programs_(scene_, scheduler_.history(), machine_, stage.measure) {}

Scheduler::Options Playout::scheduler_options(bool may_change, bool exhaustive) {
  Scheduler::Options options{.policy = scene_.policy,
                             .calendar = scene_.workload.calendar,
                             .has_actions = may_change || !scene_.actions.empty() || failures_,
                             .exhaustive = exhaustive,
                             .known_user = terminal_user(scene_)};
  if (scene_.workload.demand.users_wait)
    options.on_end = [this](JobIndex job, Seconds now) { arrivals_.ended(job, now); };
  return options;
}

bool Playout::play_next(Seconds until) {
  Seconds next = std::min({programs_.next_timer(), scheduler_.next_wakeup(), arrivals_.next(),
                           applied_ < scene_.actions.size() ? scene_.actions[applied_].at : never,
                           typed_ < scene_.typed_lines.size() ? scene_.typed_lines[typed_].at : never});
  if (failures_)
    next = std::min(next, next_failure_or_repair(next != never || programs_.on_machine() || until != never));
  if (next == never && !programs_.on_machine()) {
    if (until != never) now_ = until;
    return false;
  }
  if (stops_at_ && stops_at_(next)) return false;
  const Seconds limit = std::min(next, until);
  programs_.take_idled();
  // A job's going on to its next step is nothing to the scheduler.
  do {
    now_ = machine_.advance_to(limit);
    if (programs_.on_machine()) programs_.follow_machine(now_);
  } while (now_ < limit && programs_.next_timer() > now_ && !programs_.take_idled());
  if (now_ < next && programs_.next_timer() > now_) return now_ < until;
  play_moment(now_);
  return true;
}

/// Failures keep no run going, and repairs only one with jobs in its queue.
Seconds Playout::next_failure_or_repair(bool goes_on) {
  if (!goes_on && scheduler_.controller().queue.empty()) return never;
  return std::max(now_, std::min(failures_->next_repair(), goes_on ? failures_->next_failure() : never));
}

void Playout::play_moment(Seconds now) {
  const std::vector<TimedAction>& actions = scene_.actions;
  scheduler_.advance_to(now);

  const auto is_due = [&] { return applied_ < actions.size() && actions[applied_].at <= now; };
  const auto has_arrived = [&] { return arrivals_.next() <= now; };
  // Real nodes come free a moment after a program ends, so Slurm first places a job that arrives in that second.
  // A logged job's runtime includes that moment.
  if (scene_.policy == Policy::Slurm && programs_.next_timer() <= now && has_arrived() && !is_due() &&
      arrivals_.peek().recorded.start == never) {
    while (has_arrived()) scheduler_.submit(arrivals_.take(now));
    for (const Decision decision : scheduler_.decide_starts()) programs_.carry_out(decision, now);
  }
  while (const auto ended = programs_.take_ended(now)) scheduler_.finished(ended->job, ended->state);
  while (failures_) {
    const std::optional<TimedAction> due = failures_->take(now, scheduler_.controller().availability.up());
    if (!due) break;
    scheduler_.apply(*due);
  }
  const auto apply_next = [&] {
    const auto* const nodes = std::get_if<ChangeNodes>(&actions[applied_].action);
    if (failures_ && nodes != nullptr) failures_->leave_to_admin(*nodes);
    scheduler_.apply(actions[applied_++]);
  };
  // At one moment, a job can use a reservation made then, and a command can name a job submitted then.
  while (is_due() && !std::holds_alternative<ChangeJobs>(actions[applied_].action)) apply_next();
  while (has_arrived()) scheduler_.submit(arrivals_.take(now));
  while (is_due()) apply_next();

  for (const Decision decision : scheduler_.decide()) programs_.carry_out(decision, now);
  while (typed_ < scene_.typed_lines.size() && scene_.typed_lines[typed_].at <= now)
    programs_.type(scene_.typed_lines[typed_++], now);
}

bool Playout::adopt(Scene scene) {
  std::vector<Job>& jobs = scene_.workload.jobs;
  const std::vector<Job>& offered = scene.workload.jobs;
  const auto past = [&](const auto& list, auto time) {
    return static_cast<std::size_t>(std::ranges::upper_bound(list, now_, std::less(), time) - list.begin());
  };
  Controller& controller = scheduler_.controller();
  const Directory directory(scene_.cluster, offered, terminal_user(scene_));
  if (scene_.workload.demand.users_wait || failures_ || offered.size() > jobs.size() ||
      past(offered, &Job::submit) != submitted() || past(scene.actions, &TimedAction::at) != applied_ ||
      past(scene.typed_lines, &TypedLine::at) != typed_ ||
      directory.associations().size() != controller.directory.associations().size() ||
      directory.qos().size() != controller.directory.qos().size() ||
      !std::ranges::equal(std::span(offered).first(submitted()), std::span(jobs).first(submitted()), {}, &Job::id,
                          &Job::id)) {
    return false;
  }
  // In place: the scheduler has a view of them.
  std::ranges::copy(offered, jobs.begin());
  controller.dependencies.forget_ids();
  scene_.workload.programs = std::move(scene.workload.programs);
  scene_.actions = std::move(scene.actions);
  scene_.typed_lines = std::move(scene.typed_lines);
  return true;
}

Run Playout::finish() && {
  for (std::string& note : scheduler_.notes()) scene_.notes.push_back(std::move(note));
  for (std::string& note : programs_.notes()) scene_.notes.push_back(std::move(note));
  if (failures_ && failures_->gave_up())
    scene_.notes.push_back("nodes stopped failing after " + counted(NodeFailures::most, "failure") +
                           "; some job is too long for their MTBF");
  const Seconds end = scheduler_.last_activity();
  return {.title = std::move(scene_.title),
          .policy = scene_.policy,
          .seed = scene_.seed,
          .cluster = std::move(scene_.cluster),
          .platform_yaml = std::move(scene_.platform_yaml),
          .calendar = scene_.workload.calendar,
          .steady_period = scene_.workload.steady_period,
          .left_out = std::move(scene_.workload.left_out),
          .notes = std::move(scene_.notes),
          .history = std::move(scheduler_.history()),
          .end = end,
          .demand = std::move(scene_.workload.demand)};
}

Run play_out(Scene scene, const Stage& stage) {
  const bool may_forget = EndedJobs::may_forget(scene);
  EndedJobs ended;
  Playout playout(std::move(scene), stage);
  constexpr unsigned moments_between_reports = 512;
  for (unsigned moments = 1; playout.play_next(never); ++moments) {
    if (moments % moments_between_reports != 0) continue;
    if (may_forget) playout.forget(ended);
    if (stage.progress) stage.progress(playout.submitted(), playout.scene().workload.jobs.size(), playout.now());
  }
  return std::move(playout).finish();
}

}  // namespace twinrack
