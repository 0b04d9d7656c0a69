#pragma once

#include "model/formats/field.hpp"
#include "model/run/scene.hpp"

/// What a scene says of a real cluster's state: its `snapshot`, and the `seen` of its jobs.
namespace twinrack {

/// Sets `scene.now` and adds the snapshot's notes. The scene's calendar must be set.
void read_snapshot(const Field& snapshot, Scene& scene);

/// Slurm's id of a job that has `seen`, which may be an array task's.
JobId read_seen_id(const Field& entry);
/// Completes a job that has been read but for its `seen`.
void read_seen(const Field& seen, const Scene& scene, Job& job);

/// Turns an action on the nodes of one cluster into one on those of them that another has.
void keep_common_nodes(Action& action, const Cluster& from, const Cluster& to);

}  // namespace twinrack
