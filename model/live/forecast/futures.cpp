#include "model/live/forecast/futures.hpp"

#include <ctime>

#include "model/run/plain_clock.hpp"
#include "model/run/resumable_playout.hpp"

namespace twinrack::live {
namespace {

Seconds processor_time() { return {static_cast<double>(std::clock()) / CLOCKS_PER_SEC}; }

/// From 0 to 1, and the same for the same job and draw in every forecast, so that two differ only by what changed.
double chance_of(JobId id, int draw) {
  auto bits = static_cast<std::uint64_t>(id.number);
  for (const int part : {id.task, draw, 0}) {
    bits = (bits + static_cast<std::uint64_t>(part) + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9;
    bits ^= bits >> 29;
  }
  return static_cast<double>(bits >> 11) * 0x1p-53;
}

Habits::Subject subject_of(const Job& job) {
  return {job.user, job.name, job.time_limit, job.seen.holdings.empty() ? Seconds{} : job.seen.head_start};
}

}  // namespace

Seconds play_futures(const Scene& scene, const Habits& habits, const Effort& effort,
                     const std::function<void(const Run&)>& look,
                     const std::function<bool(const History&)>& is_settled) {
  if (!scene.workload.programs.empty() || !scene.classes.empty())
    throw InputError({}, "a forecast takes only jobs with fixed runtimes; save the snapshot and use `twinrack run`");
  Scene lean{.cluster = scene.cluster, .workload = scene.workload, .actions = scene.actions};
  lean.policy = scene.policy;
  if (effort.rough) {
    // Looking at fewer jobs in a cycle would save more, but it starves the small ones.
    Seconds& interval = lean.cluster.slurm.scheduler.bf_interval;
    interval = std::max(interval, minute * 10);
  }
  const bool has_range =
      std::ranges::any_of(lean.workload.jobs, [&](const Job& job) { return habits.knows(subject_of(job)); });
  const Habits none;
  const Seconds began = processor_time();
  Seconds horizon = effort.horizon;
  for (int draw = 0; draw <= (has_range ? effort.draws : 0) && (draw == 0 || processor_time() < began + effort.budget);
       ++draw) {
    for (Job& job : lean.workload.jobs) {
      if (job.seen.at != never)
        job.runtime = (draw == 0 ? none : habits).runtime(subject_of(job), chance_of(job.id, draw));
    }
    constexpr double fewest_plays = 5;
    const Seconds deadline = processor_time() + effort.budget / fewest_plays;
    Seconds reached;
    const auto stops_at = [&](Seconds next) {
      if (processor_time() > deadline) horizon = std::min(horizon, reached);
      reached = next;
      return next > horizon;
    };
    PlainClock clock;
    Playout playout(lean, {.start_machine = [&](const Cluster&, bool) -> SimulatedMachine& { return clock; },
                           .stops_at = stops_at});
    while (playout.play_next(never) && !(is_settled && is_settled(playout.scheduler().history()))) continue;
    look(std::move(playout).finish());
  }
  return horizon;
}

Effort affordable(const Scene& scene, Effort effort) {
  const Effort trial{std::min(effort.horizon, day), 0, effort.budget};
  if (!effort.rough) effort.rough = play_futures(scene, {}, trial, [](const Run&) {}) < trial.horizon;
  return effort;
}

StepCurve allocated(const Run& run, std::int64_t Tres::*resource) {
  std::vector<StepCurve::Change> changes;
  const auto add = [&](Interval when, const Tres& held, double sign) {
    const double amount = sign * static_cast<double>(held.*resource);
    changes.insert(changes.end(), {{when.from, amount}, {when.to, -amount}});
  };
  for (const Attempt& attempt : run.history.attempts) {
    if (attempt.started()) add({attempt.start, attempt.end}, attempt.tres, 1);
  }
  for (const Interruption& pause : run.history.interruptions) {
    if (pause.suspended) add(pause.when, {.cpus = run.history.attempts[pause.attempt].tres.cpus}, -1);
  }
  return StepCurve(std::move(changes));
}

}  // namespace twinrack::live
