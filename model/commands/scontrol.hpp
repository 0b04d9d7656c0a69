#pragma once

#include <span>
#include <string>

#include "model/commands/admin_command.hpp"

namespace twinrack {

CommandEffect scontrol(std::span<const std::string> words, const CommandContext& context);

}  // namespace twinrack
