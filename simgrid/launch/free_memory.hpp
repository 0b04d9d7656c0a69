#pragma once

#include "model/base/units.hpp"

namespace twinrack {

/// What programs that we start could take without swapping, or passing the limit of a container or a Slurm job.
/// Limits under version 1 of cgroups are not seen.
Bytes free_memory();

}  // namespace twinrack
