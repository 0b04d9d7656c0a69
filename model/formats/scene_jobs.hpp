#pragma once

#include "model/formats/scene_source.hpp"

namespace twinrack {

/// The bytes as they are: sbatch refuses the line ends and the byte-order mark that read_text_file would mend.
std::string read_script_bytes(const std::filesystem::path& path);

/// Adds a scene's `jobs` to its workload, and reads its `events`. The cluster and the workload must be there already.
/// Scripts become the scene's inputs, and `source` names them so.
void read_jobs_and_events(SceneSource& source, const Cluster& baseline, Scene& scene);

}  // namespace twinrack
