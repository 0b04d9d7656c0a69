#pragma once

#include <span>
#include <vector>

#include "model/scheduler/placement/picking.hpp"

namespace twinrack {

/// Placement under topology/tree: few leaf switches, near each other, all under one root.
class Topology {
public:
  explicit Topology(const Cluster& cluster);

  /// The nodes of each separate tree, deepest tree first. No job spans two. Empty without topology/tree.
  std::span<const NodeSet> trees() const { return trees_; }

  /// `offers` are single nodes of one tree, ascending. Those already taken are the nodes that the job named.
  void pick(std::span<Offer> offers, Picking& picking) const;

private:
  int hops(int from, int to) const;
  /// Whether switch `a` suits a job that wants `nodes` more nodes better (> 0) or worse (< 0) than `b`.
  int compare(int a, int b, int nodes, const std::vector<int>& usable) const;

  std::vector<NodeSet> trees_;
  std::vector<int> leaf_;    ///< By node; -1 for a node on no switch.
  std::vector<int> parent_;  ///< By switch; a root is its own parent.
  std::vector<int> level_;
};

}  // namespace twinrack
