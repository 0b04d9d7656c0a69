#pragma once

#include "model/run/scene.hpp"

namespace twinrack {

/// Adds to the scene's actions the failures and repairs that its DemandMode asks for, for as long as it has jobs to run.
///
/// Nodes fail independently, after exponential times in service. The times go with the seed and the node's name, so two
/// variants of a cluster see the same failures. A node that an event has taken out of service does not fail meanwhile.
/// Not modelled: failures that take several nodes, a switch or the storage. Throws InputError if they get too many.
void add_node_failures(Scene& scene, Location where);

}  // namespace twinrack
