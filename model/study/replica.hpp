#pragma once

#include "model/formats/scene_file.hpp"

/// A replica is a scene as it might have gone on another day. Replica 0 is the scene itself.
namespace twinrack::study {

/// About how late jobs were submitted and ended in the recordings of a real Slurm.
inline constexpr Seconds most_jitter{5};

/// Delays each submission, and lengthens or shortens each fixed runtime, by a few seconds. The order of submissions and
/// commands stays. A job gets the same draws in every variant of a scene, which is what pairs the replicas.
void jitter(Scene& scene, int replica);

/// Throws InputError if it has kernels in the loop that were not measured yet.
void require_repeatable(const Scene& scene);

/// With `redraw`, each replica also has a seed of its own, for generated jobs, growth and failures.
Scene load_replica(SceneOptions options, int replica, bool redraw);

}  // namespace twinrack::study
