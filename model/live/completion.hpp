#pragma once

#include "model/live/reading/observation.hpp"
#include "model/run/scene.hpp"

/// Filling in what Slurm's listings leave out.
namespace twinrack::live {

/// Gives each job the limit and the partitions that the platform leaves it, and stands in for the jobs that a site
/// hides by what the nodes say is in use.
void complete(Observation& observation);

/// Sets the `boost` of the jobs whose real priority is out of line with the model's, as after `scontrol top` or with a
/// site factor. `scene` is its snapshot. Tells whether there are any.
bool match_priorities(Observation& observation, const Scene& scene);

}  // namespace twinrack::live
