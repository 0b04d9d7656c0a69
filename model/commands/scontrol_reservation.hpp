#pragma once

#include <span>

#include "model/commands/admin_command.hpp"
#include "model/commands/command_values.hpp"

namespace twinrack {

/// `scontrol create reservation SETTINGS`. Throws CommandError.
CommandEffect create_reservation(std::span<const Setting> settings, const CommandContext& context);

}  // namespace twinrack
