#include "model/scheduler/placement/books.hpp"

#include <bit>

namespace twinrack {
namespace {

std::vector<Vacancy> idle_nodes(const Cluster& cluster) {
  std::vector<Vacancy> nodes;
  nodes.reserve(cluster.nodes.size());
  for (const Node& node : cluster.nodes) nodes.push_back(Vacancy::idle(cluster, node.group));
  return nodes;
}

}  // namespace

Tres tres_of(std::span<const Share> shares) {
  Tres total;
  for (const Share& share : shares) {
    const std::int64_t nodes = share.node_count;
    total += {share.cpus * nodes, share.memory * nodes, share.gpus == 0 ? 0 : std::popcount(share.gpus) * nodes, nodes};
  }
  return total;
}

Vacancy Vacancy::idle(const Cluster& cluster, int group) {
  const NodeGroup& hardware = cluster.groups[group];
  const int gpus = hardware.gpu_count();
  return {group, hardware.cores, hardware.memory, gpus == 0 ? 0 : ~std::uint64_t{0} >> (max_gpus_per_node - gpus)};
}

Books::Books(const Cluster& cluster) : Books(idle_nodes(cluster)) {}

Books::Books(std::span<const Vacancy> nodes) {
  for (NodeId node = 0; node < std::ssize(nodes); ++node) append(node, nodes[node]);
  finish(static_cast<NodeId>(nodes.size()));
}

void Books::begin_anew() {
  nodes_.clear();
  free_cores_ = next_node_ = 0;
}

void Books::append(NodeId node, const Vacancy& vacancy) {
  if (node > next_node_) nodes_.append(next_node_, {.group = 0});
  nodes_.append(node, vacancy);
  free_cores_ += std::max(0, vacancy.cores);
  next_node_ = node + 1;
}

void Books::finish(NodeId node_count) {
  if (node_count > next_node_) nodes_.append(next_node_, {.group = 0});
  nodes_.append(node_count, {});
}

template <class Change>
void Books::change(std::span<const Share> shares, Change apply) {
  for (const Share& share : shares) {
    nodes_.update(share.first_node, end_node(share), [&](Vacancy& vacancy, NodeId first, NodeId end) {
      const int before = std::max(0, vacancy.cores);
      apply(vacancy, share);
      free_cores_ += std::int64_t{std::max(0, vacancy.cores) - before} * (end - first);
    });
  }
}

void Books::take(std::span<const Share> shares) {
  change(shares, [](Vacancy& vacancy, const Share& share) { vacancy.take(share); });
}

void Books::release(std::span<const Share> shares) {
  change(shares, [](Vacancy& vacancy, const Share& share) { vacancy.release(share); });
}

void Books::take_cores(std::span<const Share> shares) {
  change(shares, [](Vacancy& vacancy, const Share& share) { vacancy.cores -= share.cores; });
}

void Books::release_cores(std::span<const Share> shares) {
  change(shares, [](Vacancy& vacancy, const Share& share) { vacancy.cores += share.cores; });
}

bool Books::holds(std::span<const Share> shares) const {
  for (const Share& share : shares) {
    for (std::size_t i = nodes_.index_at(share.first_node); i < nodes_.size() && nodes_[i].from < end_node(share);
         ++i) {
      if (!nodes_[i].value.holds(share)) return false;
    }
  }
  return true;
}

}  // namespace twinrack
