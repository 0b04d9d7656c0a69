#include "model/work/layout.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace twinrack {

NodeUses lay_out(std::span<const Share> shares, int ranks, int threads) {
  std::int64_t cores = 0;
  for (const Share& share : shares) cores += std::int64_t{share.cores} * share.node_count;
  // Rounding the running total upwards keeps the sum exact, and puts a lone thread on the first node.
  const auto dealt = [cores](std::int64_t count, std::int64_t so_far) {
    return static_cast<int>((count * so_far + cores - 1) / cores);
  };
  NodeUses uses;
  std::int64_t before = 0;
  for (const Share& share : shares) {
    for (int i = 0; i < share.node_count; ++i, before += share.cores) {
      const int first_rank = dealt(ranks, before);
      const int end_rank = dealt(ranks, before + share.cores);
      const int own_threads = dealt(threads, before + share.cores) - dealt(threads, before);
      if (own_threads == 0 && end_rank == first_rank) continue;
      uses.push_back(
          {share.first_node + i, share.cores, std::popcount(share.gpus), end_rank - first_rank, own_threads});
    }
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
