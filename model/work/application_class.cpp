#include "model/work/application_class.hpp"

#include <algorithm>

#include <fnmatch.h>

namespace twinrack {
namespace {

constexpr std::array<Activity, bottleneck_names.size()> activity_of{
    Activity::Compute, Activity::Memory, Activity::Network, Activity::Network,
    Activity::Storage, Activity::Gpu,    Activity::Gpu};

bool any_matches(const std::vector<std::string>& patterns, Symbol text) {
  return patterns.empty() || std::ranges::any_of(patterns, [&](const std::string& pattern) {
           return fnmatch(pattern.c_str(), text.str().c_str(), 0) == 0;
         });
}

}  // namespace

double pace(Bottleneck bottleneck, const Cluster& cluster, const NodeGroup& group, bool on_one_node) {
  const NodeFigures& node = group.figures;
  const BytesPerSecond link = group.on_fabric ? cluster.network().bandwidth : node.ethernet;
  switch (bottleneck) {
    case Bottleneck::Compute: return node.core_speed.value;
    // A core's part of the bus on a full node.
    case Bottleneck::Memory: return std::min(node.core_memory_bandwidth, node.memory_bandwidth / group.cores).value;
    case Bottleneck::Network: return (on_one_node ? node.local_mpi.bandwidth : link).value;
    case Bottleneck::Latency:
      return 1 / std::max(1e-9, (on_one_node ? node.local_mpi.latency : cluster.network().latency).value);
    case Bottleneck::Storage: {
      // As many bytes read as written.
      const Storage& server = cluster.file_server();
      return 1 / (1 / std::min(server.read_bandwidth, link).value + 1 / std::min(server.write_bandwidth, link).value);
    }
    case Bottleneck::Gpu: return node.gpu.speed.value;
    case Bottleneck::GpuMemory: return node.gpu.memory_bandwidth.value;
  }
  return 1;
}

const NodeGroup& counterpart(const NodeGroup& group, Symbol partition_name, const Cluster& baseline) {
  const auto namesake = std::ranges::find(baseline.groups, group.name, &NodeGroup::name);
  if (namesake != baseline.groups.end()) return *namesake;
  const Partition* partition = baseline.find_partition(partition_name);
  return baseline.group_of(partition == nullptr || partition->nodes.empty() ? 0 : partition->nodes.front());
}

bool ApplicationClass::matches_partition(Symbol partition) const { return any_matches(partitions, partition); }

bool ApplicationClass::matches(const Attempt& job) const {
  return matches_partition(job.partition) && any_matches(job_names, job.name) && any_matches(accounts, job.account);
}

Carried carry_over(Seconds recorded, const ApplicationClass& kind, const Attempt& job, std::span<const Share> shares,
                   const Cluster& baseline, const Cluster& cluster) {
  std::vector<int> groups;
  double cores = 0;
  for (const Share& share : shares) {
    cores += static_cast<double>(share.cores) * share.node_count;
    for (NodeId node = share.first_node; node < share.first_node + share.node_count; ++node) {
      if (std::ranges::count(groups, cluster.nodes[node].group) == 0) groups.push_back(cluster.nodes[node].group);
    }
  }
  Carried carried{recorded};
  for (std::size_t i = 0; i < kind.shares.size(); ++i) {
    if (kind.shares.at(i) == 0) continue;
    const auto bottleneck = static_cast<Bottleneck>(i);
    const bool on_one_node = job.tres.nodes == 1;
    double stretch = 0;
    for (const int index : groups) {
      const NodeGroup& group = cluster.groups[index];
      stretch = std::max(stretch, pace(bottleneck, baseline, counterpart(group, job.partition, baseline), on_one_node) /
                                      pace(bottleneck, cluster, group, on_one_node));
    }
    const Seconds before = recorded * kind.shares.at(i);
    carried.runtime += before * (stretch - 1);
    const Activity activity = activity_of.at(i);
    carried.steps.push_back({.activity = activity,
                             .alone = before * stretch,
                             .busy_cores = activity == Activity::Storage ? 0 : cores,
                             .busy_gpus = activity == Activity::Gpu ? static_cast<int>(job.tres.gpus) : 0});
  }
  Seconds rest = carried.runtime;
  for (const Step& step : carried.steps) rest -= step.alone;
  carried.steps.push_back({.activity = Activity::Other, .alone = std::max(rest, Seconds{}), .busy_cores = cores});
  return carried;
}

}  // namespace twinrack
