#pragma once

#include <span>
#include <vector>

#include "model/cluster/cluster.hpp"
#include "model/scheduler/history.hpp"

namespace twinrack {

/// What a program has, and starts, on one node.
struct NodeUse {
  NodeId node = 0;
  int cores = 1;
  int gpus = 0;
  int ranks = 1;
  int threads = 1;  ///< Of all its ranks together.

  int busy_cores() const { return threads < cores ? threads : cores; }
};

/// In the order of the ranks: the first node has ranks 0, 1, ... Nodes on which nothing runs are left out.
using NodeUses = std::vector<NodeUse>;

/// Deals `ranks` and `threads`, both in all, to an allocation in proportion to its cores. Each node that is used
/// has a rank and each rank a thread, so fewer ranks than nodes use only the first nodes.
NodeUses lay_out(std::span<const Share> shares, int ranks, int threads);

/// Gives each rank `threads` cores, filling `nodes` in order with at most `ranks_per_node` ranks (0 for as many as
/// have cores). Empty if they do not fit.
NodeUses pack_ranks(const Cluster& cluster, std::span<const NodeId> nodes, int ranks, int threads,
                    int ranks_per_node = 0);

}  // namespace twinrack
