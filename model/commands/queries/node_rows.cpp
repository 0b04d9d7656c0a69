#include "model/commands/queries/node_rows.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/format.h>

#include "model/base/hostlist.hpp"
#include "model/commands/command_values.hpp"
#include "model/commands/queries/job_rows.hpp"

namespace twinrack {

std::string_view NodeNow::base_state(const NodeGroup& group) const {
  return is(NodeHealth::Down)            ? "DOWN"
         : allocated.cpus == 0           ? "IDLE"
         : allocated.cpus < group.cpus() ? "MIXED"
                                         : "ALLOCATED";
}

std::vector<NodeNow> nodes_now(const Query& query) {
  std::vector<NodeNow> nodes(query.cluster.nodes.size());
  for (const JobRecord& job : query.state.jobs) {
    if (!job.holds_nodes()) continue;
    for (const Share& share : job.shares) {
      // A suspended job keeps its memory and GPUs, and gives up its cores.
      const Tres held{job.state == JobState::Running ? share.cpus : 0, share.memory, std::popcount(share.gpus)};
      for (NodeNow& node : std::span(nodes).subspan(share.first_node, share.node_count)) node.allocated += held;
    }
  }
  for (const Outage& outage : query.state.outages) nodes[outage.node].outage = &outage;
  for (const Reservation& reservation : query.state.reservations) {
    if (!reservation.when.contains(query.state.now)) continue;
    for (const NodeId node : reservation.nodes) {
      nodes[node].is_reserved = true;
      nodes[node].in_maintenance |= reservation.maintenance;
    }
  }
  return nodes;
}

std::string host_list(const Cluster& cluster, std::span<const NodeId> nodes) {
  std::vector<std::string> names;
  for (const NodeId node : nodes) names.push_back(cluster.nodes[node].name);
  return compress_hostlist(names);
}

std::string gres_of(const NodeGroup& group) {
  std::vector<std::string> parts;
  parts.reserve(group.gpus.size());
  for (const auto& [type, count] : group.gpus)
    parts.push_back(fmt::format("gpu:{}{}{}", type.str(), type.empty() ? "" : ":", count));
  return or_null(fmt::to_string(fmt::join(parts, ",")));
}

std::string features_of(const NodeGroup& group) { return joined_names(group.features, "(null)"); }

int cores_per_socket(const NodeGroup& group) {
  return (group.cpus() % group.threads_per_core == 0 && group.cpus_per_core > 1 ? group.cpus() / group.threads_per_core
                                                                                : group.cores) /
         group.sockets;
}

std::string_view state_word(PartitionState state) {
  return std::array{"UP", "DOWN", "DRAIN", "INACTIVE"}.at(static_cast<std::size_t>(state));
}

std::string_view preempt_word(PreemptMode mode) {
  return std::array{"OFF", "CANCEL", "REQUEUE", "SUSPEND"}.at(static_cast<std::size_t>(mode));
}

}  // namespace twinrack
