#pragma once

#include <algorithm>
#include <span>

#include "model/scheduler/placement/picking.hpp"
#include "model/scheduler/policies/promised_nodes.hpp"

namespace twinrack {

/// Tells which earlier jobs could be promised a node that a later job might start on now.
class OfferGuard {
public:
  explicit OfferGuard(std::size_t cluster_size) : no_nodes_(cluster_size) {}

  /// A promise that begins at `until` or later is not in the job's way.
  void guard(std::span<const Offer> offers, Seconds until, const PromisedNodes& promised) {
    offered_ = no_nodes_;
    for (const Offer& offer : offers) offered_.insert(offer.first, offer.first + offer.count);
    until_ = until;
    unpromised_ = offered_;
    std::size_t step = promised.index_at(until);
    while (step < promised.size() && !(unpromised_ -= promised.nodes(step)).empty()) ++step;
    all_promised_by_ = std::max(until, promised.from(step));
  }
  Seconds until() const { return until_; }

  /// A job that surely runs until each of the nodes has been promised to another cannot have any of them.
  bool is_threatened_by(const Shape& shape, Seconds surely_runs_until) const {
    return surely_runs_until < all_promised_by_ && offered_.has_node_in_but_not(shape.nodes, no_nodes_);
  }
  bool is_touched_by(const Placement& placement) const { return lies_on(placement, offered_); }

private:
  NodeSet no_nodes_, offered_, unpromised_;
  Seconds until_, all_promised_by_;
};

}  // namespace twinrack
