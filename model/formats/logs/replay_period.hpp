#pragma once

#include <cstdint>

#include "model/workload/workload.hpp"

/// Both need at least one job, and the jobs in order of submission.
namespace twinrack {

/// Turns moments counted from 1970 into moments counted from the whole minute of the first submission.
void start_clock_at_first_submission(Workload& workload);

/// Sets the steady period. If the log was cut out of a cluster's life, marks the jobs that were running at the cut,
/// keeps those that were queueing from starting before it, and returns how many were running.
std::int64_t mark_replay_period(Workload& workload);

}  // namespace twinrack
