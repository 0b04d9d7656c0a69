#pragma once

#include <vector>

#include "model/analysis/explanation.hpp"

namespace twinrack {

/// The whole of an attempt's wait. The last stretch has no end if the job was left pending.
std::vector<Stretch> explain_wait(const Playback& playback, AttemptId attempt);

}  // namespace twinrack
