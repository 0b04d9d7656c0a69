#pragma once

#include <optional>

#include "model/formats/job_log.hpp"
#include "model/formats/scene_source.hpp"
#include "model/workload/generator.hpp"

/// A scene's `workload`.
namespace twinrack {

/// Nothing if the workload is not a log. The log becomes one of the scene's inputs, and `source` names it so.
std::optional<JobLog> read_scene_log(SceneSource& source, Scene& scene);

/// Ties a log's names to the cluster's, in any letter case. Sends every job to the workload's `partition` if it has
/// one, or else notes the partitions that the cluster lacks.
void match_names(const Field& workload, Scene& scene);

GeneratorSettings read_generator_settings(const Field& workload);

}  // namespace twinrack
