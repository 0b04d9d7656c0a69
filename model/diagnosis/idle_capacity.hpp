#pragma once

#include "model/analysis/period.hpp"
#include "model/analysis/step_curve.hpp"
#include "model/diagnosis/causes.hpp"

namespace twinrack {

/// Where the cores, or the GPUs, went. The allocated and the idle add up to `capacity` at every moment up to the run's
/// end.
struct CapacitySplit {
  double capacity = 0;
  /// In a run of very many events, each step is a mean over a small part of the run.
  StepCurve allocated;
  PerIdleCause<StepCurve> idle;  ///< `idle_causes` has their names.

  /// Means over the run's period.
  double mean_allocated = 0;
  PerIdleCause<> mean_idle{};
};

struct IdleCapacity {
  CapacitySplit cores, gpus;
  /// In job-seconds, of the attempts whose waits the summary counts. It adds up to their waits.
  WaitSplit waits;
  /// Whether the causes were worked out at only some of the events, and carried forward between them.
  bool sampled = false;
};

/// Looks at the nodes and the queue take about this many steps in all, however large the run.
inline constexpr double usual_effort = 6e7;

/// One sweep over the run's events.
IdleCapacity idle_capacity(const Run& run, double effort = usual_effort);

}  // namespace twinrack
