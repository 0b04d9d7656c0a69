#include "model/scheduler/placement/topology.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace twinrack {
namespace {

/// Takes every node of the ranks that together are not enough, and gives the rank that completes the job.
std::int64_t take_lower_ranks(std::span<Offer> offers, Picking& picking) {
  for (std::int64_t rank = -1;;) {
    std::int64_t next = std::numeric_limits<std::int64_t>::max();
    for (const Offer& offer : offers) {
      if (offer.rank > rank) next = std::min(next, offer.rank);
    }
    Supply supply;
    for (const Offer& offer : offers) {
      if (offer.rank == next && !offer.taken) supply.add(offer);
    }
    rank = next;
    if (rank == std::numeric_limits<std::int64_t>::max() || picking.suffices(supply)) return rank;
    for (Offer& offer : offers) {
      if (offer.rank == rank) picking.take(offer);
    }
  }
}

}  // namespace

Topology::Topology(const Cluster& cluster) {
  const std::vector<Switch>& switches = cluster.switches;
  if (switches.empty()) return;
  leaf_.assign(cluster.nodes.size(), -1);
  std::vector<int> roots;
  for (int i = 0; i < std::ssize(switches); ++i) {
    const Switch& child = switches[i];
    int parent = i;
    for (int j = 0; j < std::ssize(switches); ++j) {
      const Switch& other = switches[j];
      if (other.level > child.level && (parent == i || other.level < switches[parent].level) &&
          std::ranges::includes(other.nodes, child.nodes)) {
        parent = j;
      }
    }
    parent_.push_back(parent);
    level_.push_back(child.level);
    if (parent == i) roots.insert(roots.begin(), i);
    if (child.level > 0) continue;
    for (const NodeId node : child.nodes) leaf_[node] = i;
  }
  std::ranges::stable_sort(roots, std::greater{}, [&](int root) { return level_[root]; });
  for (const int root : roots) trees_.emplace_back(cluster.nodes.size(), switches[root].nodes);
}

int Topology::hops(int from, int to) const {
  int count = 0;
  for (; from != to; ++count) {
    int& lower = level_[from] <= level_[to] ? from : to;
    if (parent_[lower] == lower) break;
    lower = parent_[lower];
  }
  return count;
}

int Topology::compare(int a, int b, int nodes, const std::vector<int>& usable) const {
  // The tighter of two that fit; where neither does, the same question one level up, and in the end the larger.
  while (usable[a] < nodes && usable[b] < nodes && parent_[a] != parent_[b] && (parent_[a] != a || parent_[b] != b)) {
    a = parent_[a];
    b = parent_[b];
  }
  return usable[a] >= nodes && usable[b] >= nodes ? usable[b] - usable[a] : usable[a] - usable[b];
}

void Topology::pick(std::span<Offer> offers, Picking& picking) const {
  const std::int64_t rank = take_lower_ranks(offers, picking);
  std::vector<int> usable(parent_.size());
  std::vector<int> distance(parent_.size());
  std::vector<bool> used(parent_.size());
  std::vector<int> open_leaves;
  for (const Offer& offer : offers) {
    const int leaf = leaf_[offer.first];
    if (leaf < 0 || (offer.rank > rank && !offer.taken)) continue;
    if (usable[leaf] == 0) open_leaves.push_back(leaf);
    used[leaf] = used[leaf] || offer.taken;
    for (int at = leaf;; at = parent_[at]) {
      ++usable[at];
      if (parent_[at] == at) break;
    }
  }
  std::ranges::sort(open_leaves);

  while (!open_leaves.empty() && !picking.finished()) {
    auto best = std::ranges::find_if(open_leaves, [&](int leaf) -> bool { return used[leaf]; });
    if (best == open_leaves.end()) {
      best = open_leaves.begin();
      for (auto leaf = best + 1; leaf != open_leaves.end(); ++leaf) {
        const int fit = compare(*leaf, *best, picking.nodes_wanted(), usable);
        if (distance[*leaf] < distance[*best] ? fit >= 0 : distance[*leaf] == distance[*best] && fit > 0) best = leaf;
      }
    }
    const int chosen = *best;
    open_leaves.erase(best);
    for (const int leaf : open_leaves) distance[leaf] += hops(leaf, chosen);
    for (Offer& offer : offers) {
      if (leaf_[offer.first] == chosen && offer.rank <= rank) picking.take(offer);
    }
  }
}

}  // namespace twinrack
