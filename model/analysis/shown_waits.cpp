#include "model/analysis/shown_waits.hpp"

#include <algorithm>

namespace twinrack {
namespace {

/// The scheduler queues only as many tasks of an array as its throttle lets run. While one of those cannot start, the
/// array is below its throttle, and Slurm gives the whole array that task's reason. This appends such reasons.
void add_throttled_waits(const Playback& playback, const Wait& throttled, Seconds until, std::vector<Wait>& waits) {
  // Bounds the work for an array of many short tasks: shorter spells count towards the throttle.
  constexpr double most_spells = 200;
  const Seconds shortest = (std::min(until, playback.run().end) - throttled.at) / most_spells;
  const std::vector<Attempt>& attempts = playback.run().history.attempts;
  std::vector<AttemptId> tasks;
  for (AttemptId id = 0; id < std::ssize(attempts); ++id) {
    if (attempts[id].id.number == attempts[throttled.attempt].id.number && attempts[id].eligible < until)
      tasks.push_back(id);
  }
  std::ranges::stable_sort(tasks, {}, [&](AttemptId id) { return attempts[id].eligible; });

  const auto add = [&](Wait wait, Seconds at) {
    wait.at = at;
    if (!waits.empty() && waits.back().at == at) waits.pop_back();
    if (waits.empty() || waits.back().code != wait.code) waits.push_back(wait);
  };
  add(throttled, throttled.at);
  Seconds covered = throttled.at;
  for (const AttemptId task : tasks) {
    const Interval queued{std::max(covered, attempts[task].eligible),
                          std::min(until, pending_interval(attempts[task]).to)};
    if (queued.to - queued.from <= shortest) continue;
    add(playback.wait_at(task, queued.from), queued.from);
    for (const Wait& wait : playback.waits_of(task)) {
      if (queued.contains(wait.at)) add(wait, wait.at);
    }
    covered = queued.to;
    if (covered == until) return;
    add(throttled, covered);
  }
}

}  // namespace

std::vector<Wait> shown_waits(const Playback& playback, AttemptId attempt) {
  const Seconds end = pending_interval(playback.attempt(attempt)).to;
  const std::vector<Wait> own = playback.waits_of(attempt);
  std::vector<Wait> waits;
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (own[i].reason == Reason::JobArrayTaskLimit) {
      add_throttled_waits(playback, own[i], i + 1 < own.size() ? own[i + 1].at : end, waits);
    } else {
      waits.push_back(own[i]);
    }
  }
  return waits;
}

}  // namespace twinrack
