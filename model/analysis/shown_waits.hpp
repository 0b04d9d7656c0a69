#pragma once

#include <vector>

#include "model/analysis/playback.hpp"

namespace twinrack {

/// The attempt's reasons in order of time, as squeue would have shown them. They differ from the recorded ones only for
/// a task behind its array's throttle.
std::vector<Wait> shown_waits(const Playback& playback, AttemptId attempt);

}  // namespace twinrack
