#pragma once

#include "model/cluster/cluster.hpp"

namespace twinrack {

/// Builds the cluster in SimGrid's engine: a host for the login node, each compute node and the file server, each with
/// its link to the switch. A cluster with no network is one host for each node group, holding all its cores.
void build_platform(const Cluster& cluster);

}  // namespace twinrack
