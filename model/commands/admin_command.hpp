#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/commands/command_line.hpp"
#include "model/scheduler/action.hpp"

namespace twinrack {

/// What a command asks of the scheduler.
struct CommandEffect {
  std::vector<Action> actions;
  std::vector<std::string> notes;  ///< What was accepted but changes nothing, or is not modelled.
};

/// An scontrol or scancel command, or one that only prints, such as squeue. `words` starts with its name. Throws
/// CommandError for any other, and for one that Slurm refuses or that asks for what is not modelled.
CommandEffect admin_command(const Words& words, const CommandContext& context);

}  // namespace twinrack
