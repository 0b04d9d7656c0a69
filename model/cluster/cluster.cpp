#include "model/cluster/cluster.hpp"

#include <algorithm>

#include "model/base/hostlist.hpp"

namespace twinrack {

int NodeGroup::gpu_count() const {
  int count = 0;
  for (const GpuGroup& group : gpus) count += group.count;
  return count;
}

std::optional<NodeId> Cluster::find_node(std::string_view node_name) const {
  const auto found = std::ranges::lower_bound(nodes, node_name, node_name_less, &Node::name);
  if (found == nodes.end() || found->name != node_name) return std::nullopt;
  return static_cast<NodeId>(found - nodes.begin());
}

std::optional<int> Cluster::find_login(std::string_view host) const {
  for (int index = 0; index <= std::ssize(other_logins); ++index) {
    if (login_at(index).name == host) return index;
  }
  return std::nullopt;
}

const Partition* Cluster::find_partition(Symbol partition_name) const {
  const auto found = std::ranges::find(partitions, partition_name, &Partition::name);
  return found == partitions.end() ? nullptr : &*found;
}

const Fabric& Cluster::network() const {
  static const Fabric assumed;
  return fabric ? *fabric : assumed;
}

const Storage& Cluster::file_server() const {
  static const Storage assumed;
  return storage ? *storage : assumed;
}

Tres Cluster::capacity() const {
  Tres total;
  for (const Node& node : nodes) total += groups[node.group].tres();
  return total;
}

}  // namespace twinrack
