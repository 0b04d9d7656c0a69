#pragma once

#include <string_view>
#include <vector>

#include "model/run/run.hpp"

namespace twinrack {

/// The time that a job spent on one kind of thing.
struct RuntimePart {
  Activity activity = Activity::Compute;
  Seconds time;
  Seconds alone;  ///< What it would have been on a cluster that ran nothing else.
  /// If it was slowed: the jobs that used the same bus, link or disks meanwhile, the longest first.
  std::vector<AttemptId> slowed_by;
};

/// In the order of Activity. Empty for a job that is known only by its runtime.
std::vector<RuntimePart> split_runtime(const Run& run, AttemptId attempt);

std::string_view to_string(Activity activity);

}  // namespace twinrack
