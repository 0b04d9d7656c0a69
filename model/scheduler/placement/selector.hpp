#pragma once

#include <algorithm>
#include <vector>

#include "model/scheduler/placement/best_fit.hpp"
#include "model/scheduler/placement/picking.hpp"
#include "model/scheduler/placement/topology.hpp"

namespace twinrack {

/// Chooses the nodes for a job, as select/cons_tres does. Not modelled: sockets, and which cores are near which GPU.
class Selector {
public:
  explicit Selector(const Cluster& cluster);

  const Cluster& cluster() const { return cluster_; }
  const Books& idle() const { return idle_; }
  const NodeSet& nodes_of(int partition) const { return partitions_[partition]; }

  /// Places the job on what `books` have free within `nodes`, which must be among the shape's own.
  bool select(const Shape& shape, const Books& books, const NodeSet& nodes, Placement& placement);

  /// Whether the free resources add up. If not, `select` fails here and on any smaller set of nodes or resources.
  bool adds_up(const Shape& shape, const Books& books, const NodeSet& nodes);
  /// Whether they also do within one tree of switches, as no job spans two. True without trees.
  bool adds_up_in_a_tree(const Shape& shape, const Books& books, const NodeSet& nodes);
  /// Calls `visit` with those of `nodes` that are in each tree, until it gives true. Without trees, with all of them.
  template <class Visit>
  bool any_tree(const NodeSet& nodes, NodeSet& scratch, Visit visit) const {
    if (topology_.trees().empty()) return visit(nodes);
    return std::ranges::any_of(topology_.trees(), [&](const NodeSet& tree) {
      (scratch = nodes) &= tree;
      return !scratch.empty() && visit(scratch);
    });
  }
  /// The nodes that were of use when `adds_up` last held.
  std::span<const Offer> last_offers() const { return offers_; }

private:
  bool select_within(const Shape& shape, const Books& books, const NodeSet& nodes, Placement& placement);
  bool pick(const Shape& shape);
  bool pick_without_smallest(const Shape& shape);

  const Cluster& cluster_;
  Books idle_;
  std::vector<NodeSet> partitions_;
  Topology topology_;
  BestFit best_fit_;
  Picking picking_;
  std::vector<Offer> offers_;
  std::vector<Offer> by_size_;
  NodeSet in_choice_, in_tree_;
};

}  // namespace twinrack
