#pragma once

#include <array>

#include "model/analysis/period.hpp"

namespace twinrack {

/// What the time that jobs held their nodes went on. A job weighs by its largest share of the cluster's CPUs, memory or
/// GPUs. All figures are fractions of that time; jobs known only by their runtime add to none of them.
struct HeldTime {
  struct Part {
    double spent = 0;
    double lost = 0;  ///< The part of `spent` that other jobs cost them.
  };
  std::array<Part, static_cast<std::size_t>(Activity::Other) + 1> by_activity;
  /// What the file server moved, over what it could have: while any job used it, and while any job ran.
  double storage_load_in_use = 0, storage_load = 0;

  const Part& operator[](Activity activity) const { return by_activity.at(static_cast<std::size_t>(activity)); }
};

/// Over the jobs' whole lives, since the queue that slow jobs leave behind drains after the period.
HeldTime held_time(const Run& run);

}  // namespace twinrack
