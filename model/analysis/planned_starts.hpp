#pragma once

#include <vector>

#include "model/analysis/playback.hpp"
#include "model/scheduler/promise.hpp"

namespace twinrack {

/// What the policy would promise the queue at `moment`, in the order of the queue: what `squeue --start` shows. A run
/// stores no plans, because the scheduler skips those that cannot change the outcome. So this puts the jobs back into a
/// new controller, and runs the policy's own planning on it. Nothing later than `moment` is used but reservations.
///
/// Only the first `depth` waiting jobs are planned. Limits are not checked again: a job that one blocks has no promise.
std::vector<Promise> planned_starts(const Playback& playback, Seconds moment, std::size_t depth = 200);

}  // namespace twinrack
