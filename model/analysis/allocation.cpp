#include "model/analysis/allocation.hpp"

#include <algorithm>

#include "model/base/large_list.hpp"

namespace twinrack {

AllocationCurves allocation_curves(const Playback& playback) {
  const auto cpus = [](AttemptId, const Attempt& job) { return static_cast<double>(job.tres.cpus); };
  const auto memory = [](AttemptId, const Attempt& job) { return static_cast<double>(job.tres.memory.value); };
  const auto gpus = [](AttemptId, const Attempt& job) { return static_cast<double>(job.tres.gpus); };
  return {StepCurve(while_running(playback, cpus)), StepCurve(while_held(playback, memory)),
          StepCurve(while_held(playback, gpus)), pending_curve(playback.run().history)};
}

StepCurve pending_curve(const History& history) {
  std::vector<StepCurve::Change> changes, departures;
  reserve_large(changes, 2 * history.attempts.size());
  reserve_large(departures, history.attempts.size());
  for (const Attempt& job : history.attempts) {
    const Interval when = pending_interval(job);
    if (when.to <= when.from) continue;
    changes.push_back({when.from, 1});
    departures.push_back({when.to, -1});
  }
  // The arrivals are in order, so only the departures need sorting.
  changes.insert(changes.end(), departures.begin(), departures.end());
  return StepCurve(std::move(changes));
}

std::vector<StepCurve::Change> while_held(const Playback& playback, const AmountOfJob& amount_of) {
  const std::vector<Attempt>& attempts = playback.run().history.attempts;
  std::vector<double> amounts(attempts.size());
  for (AttemptId id = 0; id < std::ssize(attempts); ++id) amounts[id] = amount_of(id, attempts[id]);
  std::vector<StepCurve::Change> changes;
  reserve_large(changes, playback.edges().size() + 2 * playback.run().history.interruptions.size());
  for (const Playback::Edge& edge : playback.edges()) {
    if (amounts[edge.attempt] != 0) changes.push_back({edge.at, edge.sign * amounts[edge.attempt]});
  }
  return changes;
}

std::vector<StepCurve::Change> while_running(const Playback& playback, const AmountOfJob& amount_of) {
  std::vector<StepCurve::Change> changes = while_held(playback, amount_of);
  for (const Interruption& stop : playback.run().history.interruptions) {
    const Attempt& job = playback.attempt(stop.attempt);
    if (stop.suspended)
      add_step(changes, {stop.when.from, std::min(stop.when.to, job.end)}, -amount_of(stop.attempt, job));
  }
  return changes;
}

}  // namespace twinrack
