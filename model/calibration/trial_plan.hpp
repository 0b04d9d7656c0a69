#pragma once

#include <vector>

#include "model/calibration/machine.hpp"
#include "model/calibration/trial.hpp"

/// What to time on a machine, and on a second one like it if `nodes` is 2. Each trial lasts about a tenth of a second.
/// Data that is meant to come from memory is several times the size of the caches.
namespace twinrack {

/// Each kernel on one core, or on two ranks if it only talks; then what only a full node or a second node can show.
std::vector<Trial> fitting_trials(const Machine& machine, int nodes);

/// Every kernel, never at a size that it is fitted at, and on numbers of ranks and threads that it is not.
std::vector<Trial> held_out_trials(const Machine& machine, int nodes);

}  // namespace twinrack
