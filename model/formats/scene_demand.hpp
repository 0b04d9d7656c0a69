#pragma once

#include <cstdint>

#include "model/formats/scene_source.hpp"

/// The keys of a scene that change its demand, whatever its jobs come from.
namespace twinrack {

/// Whether `workload` only says what to do with the jobs that the scene lists, and so asks for no generated ones.
bool only_changes_listed_jobs(const SceneSource& source);

/// Applies `workload.growth`, `growth_of` and `feedback`, and `failures`. Jobs with an id past `last_id` do not grow.
void apply_demand(const SceneSource& source, std::int64_t last_id, Scene& scene);

}  // namespace twinrack
