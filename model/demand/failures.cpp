#include "model/demand/failures.hpp"

#include <algorithm>
#include <cmath>

#include "model/demand/named_draw.hpp"

namespace twinrack {

NodeFailures::NodeFailures(const Scene& scene) : scene_(scene), draws_(scene.cluster.nodes.size()) {
  for (NodeId node = 0; node < std::ssize(draws_); ++node) draw(node, {});
}

void NodeFailures::draw(NodeId node, Seconds in_service_from) {
  const std::uint64_t bits = named_draw(scene_.seed, scene_.cluster.nodes[node].name, draws_[node]++);
  const double lifetime = -std::log1p(static_cast<double>(bits >> 11U) * -0x1p-53);
  // Whole seconds, since libraries differ in the last bit of a logarithm.
  failing_.emplace(in_service_from.value + 1 + std::floor(lifetime * scene_.workload.demand.node_mtbf.value), node);
}

std::optional<TimedAction> NodeFailures::take(Seconds now, const NodeSet& up) {
  if (next_repair() <= now) {
    const NodeId node = repairs_.front().second;
    repairs_.pop_front();
    return TimedAction{now, ChangeNodes{{node}, NodeHealth::Up, {}}, {}};
  }
  while (next_failure() <= now) {
    const auto [at, node] = failing_.top();
    const Seconds repaired = Seconds{at} + scene_.workload.demand.node_repair;
    failing_.pop();
    draw(node, repaired);
    if (at < now.value || !up.contains(node)) continue;
    ++count_;
    repairs_.emplace_back(repaired, node);
    return TimedAction{now, ChangeNodes{{node}, NodeHealth::Down, Symbol("random failure")}, {}};
  }
  return std::nullopt;
}

void NodeFailures::leave_to_admin(const ChangeNodes& change) {
  std::erase_if(repairs_, [&](const auto& repair) { return std::ranges::count(change.nodes, repair.second) > 0; });
}

}  // namespace twinrack
