#include "model/work/layout.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace twinrack {

NodeUses lay_out(std::span<const Share> shares, int ranks, int threads) {
  NodeUses uses;
  std::int64_t cores = 0;
  for (const Share& share : shares) {
    // A process cannot span nodes.
    for (int i = 0; i < share.node_count && std::ssize(uses) < ranks; ++i, cores += share.cores)
      uses.push_back({share.first_node + i, share.cores, std::popcount(share.gpus)});
  }
  threads = std::max(threads, ranks);
  std::int64_t cores_so_far = 0;
  // Rounding the running total upwards keeps the sum exact.
  const auto due = [&](std::int64_t count) { return static_cast<int>((count * cores_so_far + cores - 1) / cores); };
  int nodes_left = static_cast<int>(uses.size());
  int ranks_dealt = 0;
  int threads_dealt = 0;
  for (NodeUse& use : uses) {
    cores_so_far += use.cores;
    --nodes_left;
    use.ranks = std::clamp(due(ranks), ranks_dealt + 1, ranks - nodes_left) - ranks_dealt;
    ranks_dealt += use.ranks;
    use.threads = std::clamp(due(threads), threads_dealt + use.ranks, threads - (ranks - ranks_dealt)) - threads_dealt;
    threads_dealt += use.threads;
  }
  return uses;
}

NodeUses pack_ranks(const Cluster& cluster, std::span<const NodeId> nodes, int ranks, int threads, int ranks_per_node) {
  NodeUses uses;
  for (const NodeId node : nodes) {
    const int cores = cluster.group_of(node).cores;
    const int here = std::min(ranks, ranks_per_node > 0 ? ranks_per_node : std::max(1, cores / threads));
    if (here == 0) break;
    uses.push_back({.node = node, .cores = std::min(cores, here * threads), .ranks = here, .threads = here * threads});
    ranks -= here;
  }
  return ranks == 0 ? uses : NodeUses();
}

}  // namespace twinrack
