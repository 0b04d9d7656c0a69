#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "model/analysis/step_curve.hpp"
#include "model/live/habits.hpp"
#include "model/run/run.hpp"
#include "model/run/scene.hpp"

/// Playing a snapshot again and again, with other runtimes each time.
namespace twinrack::live {

struct Effort {
  Seconds horizon = week;
  int draws = 20;
  /// Processor time. To keep to it, a forecast of a large cluster looks less far ahead and makes fewer draws.
  Seconds budget{20};
  /// Backfill runs seldom, so that a large cluster's forecast reaches further.
  bool rough = false;
};

/// Over the draws: the 10th, 50th and 90th percentile.
template <class Value>
struct Range {
  Value low{}, likely{}, high{};
};

/// A figure of one future by time limits, and of each of those drawn from the users' habits.
template <class Value>
struct Estimate {
  Value by_limits{};
  Range<Value> by_habits;  ///< Without any draws, three times `by_limits`.
};

/// `values` has the figure by time limits first.
template <class Value>
Estimate<Value> estimate_of(std::vector<Value> values) {
  const Value by_limits = values.front();
  if (values.size() > 1) values.erase(values.begin());
  std::ranges::sort(values, std::less{});
  const std::size_t last = values.size() - 1;
  return {by_limits, {values[last / 10], values[values.size() / 2], values[last - last / 10]}};
}

/// Hands `look` the run by time limits and then one for each draw, and gives the time up to which they all hold. A job
/// from the snapshot has the same runtime in the same draw of any scene; others keep theirs. A run also ends once
/// `is_settled`. Throws InputError.
Seconds play_futures(const Scene& scene, const Habits& habits, const Effort& effort,
                     const std::function<void(const Run&)>& look,
                     const std::function<bool(const History&)>& is_settled = {});

/// `effort`, but rough if the scene would otherwise not get through a day within it.
Effort affordable(const Scene& scene, Effort effort);

/// The CPUs or GPUs that jobs hold.
StepCurve allocated(const Run& run, std::int64_t Tres::*resource);

}  // namespace twinrack::live
