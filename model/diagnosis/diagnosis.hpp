#pragma once

#include <optional>
#include <vector>

#include "model/diagnosis/bottleneck.hpp"
#include "model/diagnosis/held_time.hpp"
#include "model/diagnosis/idle_capacity.hpp"
#include "model/diagnosis/wait_tables.hpp"

namespace twinrack {

/// Cores or GPUs that jobs held and did not use, as means over the period.
struct Unused {
  double amount = 0;
  /// What was allocated to jobs that are described by their work, the only ones whose use is known.
  double of_known = 0;
};

/// Where a run's capacity went, who waited for what, and what holds the cluster back.
struct Diagnosis {
  Period period;
  IdleCapacity capacity;
  std::optional<Unused> unused_cores, unused_gpus;
  HeldTime held;
  WaitRow all_jobs;
  std::vector<WaitTable> waits;
  ClusterBottleneck bottleneck;
};

Diagnosis diagnose(const Run& run);

}  // namespace twinrack
