#pragma once

#include <vector>

#include <simgrid/forward.h>

#include "model/work/steps.hpp"

namespace twinrack {

/// SimGrid has no memory bus, and its disks cannot be read over a link. So a bus or a scratch disk is a host of one
/// core whose speed is its bandwidth, and the file server's disks are two more links on its way to the switch.
struct Hosts {
  simgrid::s4u::Host* login = nullptr;
  /// By login node, all its cores as one, which the programs there share by their threads.
  std::vector<simgrid::s4u::Host*> login_cores;
  simgrid::s4u::Host* storage = nullptr;
  std::vector<simgrid::s4u::Host*> nodes, memory, scratch;  ///< By node.

  simgrid::s4u::Host* of(NodeId node) const { return node == login_node ? login : nodes[node]; }
};

/// Builds the cluster in SimGrid's engine. Where jobs are only timers, buses and scratch disks are left out, and a
/// cluster with no network is one host for each node group.
Hosts build_platform(const Cluster& cluster, bool runs_steps);

}  // namespace twinrack
