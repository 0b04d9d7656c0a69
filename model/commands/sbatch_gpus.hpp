#pragma once

#include "model/commands/sbatch_options.hpp"

namespace twinrack {

/// Fills in the GPUs of `options.job`, and the tasks and nodes that they imply. Throws CommandError if the options
/// contradict each other or name a resource that the cluster does not know.
void settle_gpus(SbatchOptions& options, const Cluster& cluster);

}  // namespace twinrack
