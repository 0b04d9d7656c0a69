#pragma once

#include <deque>
#include <optional>
#include <queue>
#include <vector>

#include "model/run/scene.hpp"
#include "model/scheduler/placement/node_set.hpp"

namespace twinrack {

/// The failures and repairs that a scene's DemandMode asks for, handed out as the run goes on.
///
/// Nodes fail independently, after exponential times in service. The times go with the seed and the node's name, so two
/// variants of a cluster see the same failures. Not modelled: failures that take several nodes, a switch or the
/// storage.
class NodeFailures {
public:
  /// After so many, nodes stop failing: a job that is much longer than its nodes' MTBF is requeued without end.
  static constexpr int most = 1'000'000;

  /// `scene` must outlive it.
  explicit NodeFailures(const Scene& scene);

  Seconds next_failure() const { return failing_.empty() || gave_up() ? never : Seconds{failing_.top().first}; }
  Seconds next_repair() const { return repairs_.empty() ? never : repairs_.front().first; }
  /// What is due, until there is nothing. A failure is passed over if its moment is gone, or its node is not `up`.
  std::optional<TimedAction> take(Seconds now, const NodeSet& up);
  /// A node that an admin has acted on is theirs to return to service.
  void leave_to_admin(const ChangeNodes& change);
  bool gave_up() const { return count_ >= most; }

private:
  void draw(NodeId node, Seconds in_service_from);

  const Scene& scene_;
  using Failure = std::pair<double, NodeId>;
  std::priority_queue<Failure, std::vector<Failure>, std::greater<>> failing_;
  std::deque<std::pair<Seconds, NodeId>> repairs_;
  std::vector<int> draws_;  ///< By node.
  int count_ = 0;
};

}  // namespace twinrack
