#pragma once

#include <string_view>

#include "model/commands/sbatch_options.hpp"

/// The directives of a batch script. Each function throws CommandError for what sbatch refuses.
namespace twinrack {

/// Refuses what is empty, has no "#!", or has DOS line ends.
void check_batch_script(std::string_view script);

/// The #SBATCH lines above the first command.
void apply_sbatch_directives(std::string_view script, SbatchOptions& options, const CommandContext& context);

/// The #BSUB lines or, if there are none, the #PBS lines, which sbatch translates.
void apply_foreign_directives(std::string_view script, SbatchOptions& options, const CommandContext& context);

}  // namespace twinrack
