#pragma once

#include "model/scheduler/action.hpp"
#include "model/scheduler/controller/controller.hpp"

namespace twinrack {

/// Carries out an scontrol or scancel command, or adds to History::refused_commands why Slurm would not.
void apply_action(Controller& controller, const TimedAction& action);

}  // namespace twinrack
