#pragma once

#include <optional>
#include <vector>

#include "model/cluster/cluster.hpp"

/// What a cluster offers to the generator's users.
namespace twinrack {

/// Like nodes, and the partition through which the generator reaches them.
struct NodePool {
  const Partition* partition = nullptr;
  const NodeGroup* node = nullptr;
  int node_count = 0;

  /// The share of one node that a job takes from others: that of its scarcest resource.
  double share_of_node(int cores, Mebibytes memory, int gpus, const SlurmSettings& slurm) const;
};

/// Each working node is in one pool: that of the default partition if it can be, or else of the open partition that
/// disturbs other jobs least.
std::vector<NodePool> find_node_pools(const Cluster& cluster);

struct Member {
  Symbol user, account;
  const Association* association = nullptr;
};

/// The users of the cluster's accounts or, if it has none, made-up ones. At most `count`.
std::vector<Member> find_members(const Cluster& cluster, int count);

/// The most that one job of a member may ask of a pool, under the limits of partition, QOS and association.
struct Allowance {
  Symbol account, qos;
  int min_nodes = 1, max_nodes = 1;
  int cores_per_node = 1, gpus_per_node = 0;
  Mebibytes memory_per_node, memory_per_core;
  Seconds time;
  int array_tasks = 1;
};

/// Nothing if the member may not run there.
std::optional<Allowance> find_allowance(const Member& member, const NodePool& pool, const Cluster& cluster);

}  // namespace twinrack
