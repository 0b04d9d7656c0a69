#pragma once

#include <string>
#include <vector>

#include "model/commands/queries/queries.hpp"

namespace twinrack {

/// How a node stands.
struct NodeNow {
  Tres allocated;
  const Outage* outage = nullptr;
  bool is_reserved = false, in_maintenance = false;

  bool is(NodeHealth health) const { return outage != nullptr && outage->health == health; }
  /// DOWN, IDLE, MIXED or ALLOCATED.
  std::string_view base_state(const NodeGroup& group) const;
};

std::vector<NodeNow> nodes_now(const Query& query);
std::string host_list(const Cluster& cluster, std::span<const NodeId> nodes);
/// "gpu:a100:8", "zen4,ib" or "(null)"
std::string gres_of(const NodeGroup& group);
std::string features_of(const NodeGroup& group);
int cores_per_socket(const NodeGroup& group);
std::string_view state_word(PartitionState state);
std::string_view preempt_word(PreemptMode mode);

}  // namespace twinrack
