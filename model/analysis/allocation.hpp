#pragma once

#include <functional>
#include <vector>

#include "model/analysis/playback.hpp"
#include "model/analysis/step_curve.hpp"

namespace twinrack {

/// What jobs held over time, with memory in mebibytes, and how many waited.
struct AllocationCurves {
  StepCurve cpus, memory, gpus, pending;
};

AllocationCurves allocation_curves(const Playback& playback);
StepCurve pending_curve(const History& history);

using AmountOfJob = std::function<double(AttemptId, const Attempt&)>;
/// The changes of a curve to which each attempt adds its amount from its start to its end.
std::vector<StepCurve::Change> while_held(const Playback& playback, const AmountOfJob& amount_of);
/// The same, but not while it is suspended.
std::vector<StepCurve::Change> while_running(const Playback& playback, const AmountOfJob& amount_of);

}  // namespace twinrack
