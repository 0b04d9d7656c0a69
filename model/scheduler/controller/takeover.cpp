#include "model/scheduler/controller/takeover.hpp"

#include <algorithm>
#include <tuple>

#include "model/base/hostlist.hpp"
#include "model/scheduler/controller/eligibility.hpp"
#include "model/scheduler/controller/lifecycle.hpp"
#include "model/workload/holding.hpp"

namespace twinrack {
namespace {

/// The first free GPUs of each type.
std::uint64_t gpus_held(const Holding& holding, const NodeGroup& group, std::uint64_t free) {
  std::uint64_t held = 0;
  for (auto [type, wanted] : holding.gpus) {
    int index = 0;
    for (const GpuGroup& present : group.gpus) {
      for (const int end = index + present.count; index < end; ++index) {
        const std::uint64_t bit = std::uint64_t{1} << index;
        if (wanted == 0 || (free & ~held & bit) == 0 || !(type.empty() || type == present.type)) continue;
        held |= bit;
        --wanted;
      }
    }
  }
  return held;
}

/// Empty if a node is gone. Where the real Slurm oversubscribes, the books go below 0.
Placement placement_held(const Controller& controller, Symbol holdings) {
  const Cluster& cluster = controller.cluster;
  Placement singles;
  for (const Holding& holding : parse_holdings(holdings.str()).value_or(std::vector<Holding>{})) {
    for (const std::string& name : expand_hostlist(holding.nodes)) {
      const auto node = cluster.find_node(name);
      if (!node) return {};
      const NodeGroup& group = cluster.group_of(*node);
      // A what-if may have made the node smaller, and Slurm may lend a job what the node keeps for its system.
      const int cpus = std::min(holding.cpus, group.cpus());
      const Mebibytes memory = cluster.slurm.memory_is_consumable ? holding.memory : Mebibytes{};
      singles.push_back({*node, 1, (cpus + group.cpus_per_core - 1) / group.cpus_per_core, cpus,
                         std::min(memory, group.memory), gpus_held(holding, group, controller.books.at(*node).gpus)});
    }
  }
  std::ranges::stable_sort(singles, {}, &Share::first_node);
  const auto amounts = [](const Share& share) {
    return std::tuple(share.cores, share.cpus, share.memory.value, share.gpus);
  };
  Placement placement;
  for (const Share& share : singles) {
    if (placement.empty() || end_node(placement.back()) < share.first_node) {
      placement.push_back(share);
    } else if (end_node(placement.back()) == share.first_node) {
      if (amounts(placement.back()) == amounts(share)) {
        ++placement.back().node_count;
      } else {
        placement.push_back(share);
      }
    }
  }
  return placement;
}

bool is_on_a_down_node(const Controller& controller, const Placement& placement) {
  return std::ranges::any_of(controller.history.outages, [&](const Outage& outage) {
    return outage.health == NodeHealth::Down && outage.when.to == never &&
           std::ranges::any_of(placement, [&](const Share& share) {
             return share.first_node <= outage.node && outage.node < end_node(share);
           });
  });
}

}  // namespace

bool take_over(Controller& controller, JobIndex job) {
  const Job& request = controller.jobs[job];
  const Job::Seen& seen = request.seen;
  JobStatus& status = controller.status[job];
  Attempt& attempt = controller.attempt_of(job);
  if (controller.now < takeover_time(request)) {
    // It is waiting in the real past, for reasons that nobody recorded.
    controller.timers.emplace(seen.at.value, job);
    return true;
  }
  if (controller.now > takeover_time(request) || attempt.number > 1 || seen.holdings.empty()) return false;
  const Placement placement = placement_held(controller, seen.holdings);
  if (placement.empty()) return false;

  Entry entry = unchecked_entry(controller, job, 0);
  entry.time_limit = std::max(entry.time_limit - seen.head_start, Seconds{1});
  entry.duration = planned_duration(controller, job, entry.time_limit);
  attempt.eligible = controller.now;
  if (request.array_throttle > 0) {
    status.has_array_slot = true;
    ++controller.throttles[request.id.number].active;
  }
  controller.queue.insert(entry);
  start_job(controller, entry, placement, StartedBy::Log);
  controller.dependencies.on_start(job, controller.now - seen.head_start, controller.to_review);
  controller.changed = controller.disturbed = true;
  if (is_on_a_down_node(controller, placement)) requeue_job(controller, job, JobState::NodeFail);
  return true;
}

}  // namespace twinrack
