#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "model/cluster/cluster.hpp"
#include "model/scheduler/history.hpp"
#include "model/work/steps.hpp"

namespace twinrack {

/// What a share of a recorded runtime can depend on.
enum class Bottleneck : std::uint8_t { Compute, Memory, Network, Latency, Storage, Gpu, GpuMemory };
inline constexpr auto bottleneck_names =
    std::to_array<std::string_view>({"compute", "memory", "network", "latency", "storage", "gpu", "gpu_memory"});

/// Says how the recorded runtimes of some jobs divide up, so that they can be carried over to other hardware.
struct ApplicationClass {
  std::string name;
  /// Shell patterns. A job must match each list that is not empty.
  std::vector<std::string> partitions, job_names, accounts;
  std::array<double, bottleneck_names.size()> shares{};  ///< What they leave of 1 never changes.

  bool matches_partition(Symbol partition) const;
  bool matches(const Attempt& job) const;
};

/// How fast a job goes that is bound by one thing, in any unit.
double pace(Bottleneck bottleneck, const Cluster& cluster, const NodeGroup& group, bool on_one_node);

/// The group of the same name in `baseline`, or else that of the partition's first node there.
const NodeGroup& counterpart(const NodeGroup& group, Symbol partition_name, const Cluster& baseline);

/// A recorded runtime on changed hardware. It already holds what its neighbours cost it, so no step has flows.
struct Carried {
  Seconds runtime;  ///< Exactly the recorded one where the hardware is unchanged.
  std::vector<Step> steps;
};

/// Each node is compared with its counterpart in `baseline`. The slowest node sets the pace.
Carried carry_over(Seconds recorded, const ApplicationClass& kind, const Attempt& job, std::span<const Share> shares,
                   const Cluster& baseline, const Cluster& cluster);

}  // namespace twinrack
