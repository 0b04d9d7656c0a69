#pragma once

#include "model/formats/scene_source.hpp"

namespace twinrack {

/// Adds a scene's `jobs` to its workload, and reads its `events`. The cluster and the workload must be there already.
/// Scripts become the scene's inputs, and `source` names them so.
void read_jobs_and_events(SceneSource& source, const Cluster& baseline, Scene& scene);

}  // namespace twinrack
