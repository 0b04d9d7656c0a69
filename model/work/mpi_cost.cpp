#include "model/work/mpi_cost.hpp"

#include <algorithm>
#include <cmath>

namespace twinrack {

ExchangeCost exchange_cost(const Exchange& exchange, const Cluster& cluster, const NodeUses& uses) {
  double ranks = 0;
  double on_a_node = 0;
  for (const NodeUse& use : uses) {
    ranks += use.ranks;
    on_a_node = std::max<double>(on_a_node, use.ranks);
  }
  if (ranks < 2) return {};
  const bool is_local = on_a_node == ranks;
  const MessageCost& link = is_local ? cluster.group_of(uses.front().node).figures.local_mpi : cluster.network();
  const auto nodes = static_cast<double>(uses.size());
  double rounds = 2;
  double leaving = 1;
  switch (exchange.pattern) {
    case Pattern::PingPong: break;
    case Pattern::Halo: leaving = 2; break;
    case Pattern::Allreduce:
      rounds = std::ceil(std::log2(ranks));
      leaving = on_a_node * std::ceil(std::log2(nodes));
      break;
    case Pattern::AllToAll:
      rounds = ranks - 1;
      leaving = on_a_node * (ranks - on_a_node);
      break;
  }
  const Bytes sent = exchange.size * (is_local ? 0 : leaving * exchange.count);
  return {std::max(link.time(exchange.size) * (rounds * exchange.count), sent / link.bandwidth), sent, {}};
}

}  // namespace twinrack
