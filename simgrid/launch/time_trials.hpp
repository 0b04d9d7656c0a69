#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/calibration/trial.hpp"

namespace twinrack {

/// Told the round, from 1, and how many trials it runs.
using RoundCallback = std::function<void(int round, int trials)>;

/// Runs each trial `repeats` times on real cores, in rounds, so that a busy moment spoils one run of several trials and
/// not every run of one. A run during which other programs took its cores is set aside whatever its time, and is tried
/// again for a while. A trial on two nodes uses `hosts`. Throws std::runtime_error if a kernel fails.
std::vector<Trial> time_trials(std::vector<Trial> trials, int repeats, const std::vector<std::string>& hosts,
                               const RoundCallback& on_round);

}  // namespace twinrack
