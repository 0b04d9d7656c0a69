#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "model/cluster/cluster.hpp"
#include "model/formats/output_buffer.hpp"

/// A platform as `smpirun` reads it.
namespace twinrack {

/// A node of the exported platform.
struct SmpiHost {
  NodeId node = 0;
  int slots = 1;  ///< How many ranks the hostfile puts on it.
  std::vector<std::pair<std::string, std::string>> properties;
};

/// Every node, with a slot for each core. The fabric's largest group is first, so that ranks land on like nodes.
std::vector<SmpiHost> all_hosts(const Cluster& cluster);

/// There is at least one host.
void write_simgrid_xml(const Cluster& cluster, std::span<const SmpiHost> hosts, const Sink& sink);
void write_hostfile(const Cluster& cluster, std::span<const SmpiHost> hosts, const Sink& sink);

}  // namespace twinrack
