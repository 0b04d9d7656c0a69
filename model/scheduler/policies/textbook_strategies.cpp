#include <algorithm>
#include <utility>

#include "model/scheduler/policies/planning.hpp"

namespace twinrack {
namespace {

/// Whether any free core serves any job, as on the machine of an SWF log.
bool is_processor_pool(const Controller& controller) {
  const Cluster& cluster = controller.cluster;
  const NodeGroup& group = cluster.group_of(0);
  const auto is_plain = [&](const Partition& partition) {
    const Mebibytes per_cpu = partition.memory.default_per_cpu;
    const bool has_memory =
        !cluster.slurm.memory_is_consumable || (per_cpu.value > 0 && per_cpu * group.cpus() <= group.memory);
    return has_memory && partition.nodes.size() == cluster.nodes.size() && !partition.whole_nodes &&
           !partition.exclusive_user && partition.min_nodes <= 1 && partition.max_nodes == no_limit &&
           partition.max_cpus_per_node == no_limit && partition.memory.max_per_cpu.value == 0;
  };
  const auto asks_only_cpus = [&](const Job& job) {
    ResourceRequest plain{.tasks = job.resources.tasks};
    if (!cluster.slurm.memory_is_consumable && job.resources.memory_per == MemoryPer::Cpu) {
      plain.memory_per = MemoryPer::Cpu;
      plain.memory = job.resources.memory;
    }
    return job.resources == plain;
  };
  return cluster.groups.size() == 1 && cluster.switches.empty() && !controller.availability.restricts() &&
         std::ranges::all_of(cluster.partitions, is_plain) && std::ranges::all_of(controller.jobs, asks_only_cpus);
}

class Fcfs : public Strategy {
public:
  explicit Fcfs(Controller& controller) : controller_(controller), main_pass_(controller) {}

  void schedule() override {
    if (controller_.take_news()) main_pass_.run();
  }

private:
  Controller& controller_;
  MainPass main_pass_;
};

}  // namespace

std::unique_ptr<Strategy> make_textbook_strategy(Controller& controller, bool has_actions) {
  if (controller.policy == Policy::Fcfs) return std::make_unique<Fcfs>(controller);
  auto plan =
      !has_actions && is_processor_pool(controller) ? make_processor_plan(controller) : make_node_plan(controller);
  if (controller.policy == Policy::Easy) return make_easy_strategy(controller, std::move(plan));
  return make_conservative_strategy(controller, std::move(plan));
}

}  // namespace twinrack
