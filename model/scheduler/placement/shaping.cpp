#include "model/scheduler/placement/shaping.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "model/base/hostlist.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/scheduler/placement/constraint.hpp"

namespace twinrack {
namespace {

int clamped(std::int64_t count) { return static_cast<int>(std::min<std::int64_t>(count, no_limit)); }
std::int64_t ceiling(std::int64_t amount, std::int64_t unit) { return (amount + unit - 1) / unit; }

class Shaper {
public:
  Shaper(const ResourceRequest& request, int partition, Selector& selector)
      : request_(request),
        cluster_(selector.cluster()),
        partition_(cluster_.partitions[partition]),
        selector_(selector) {
    shape_.partition = partition;
  }

  Shape shape(bool ignore_max_nodes) && {
    shape_.whole_nodes = request_.exclusive == Exclusive::Node || partition_.whole_nodes;
    shape_.exclusive_user = request_.exclusive == Exclusive::User || partition_.exclusive_user;
    shape_.contiguous = request_.contiguous;
    shape_.charges_whole_cores = cluster_.slurm.charges_whole_cores;
    shape_.spread = request_.spread;
    shape_.cpus_per_task = std::max(1, request_.cpus_per_task);
    shape_.node_max_cpus = partition_.max_cpus_per_node;
    list_nodes();
    size_gpus();
    choose_memory();
    size_nodes(ignore_max_nodes);
    limit_memory();
    try_idle_cluster();
    return std::move(shape_);
  }

private:
  std::vector<NodeId> named(Symbol list) {
    std::vector<NodeId> nodes;
    if (list.empty()) return nodes;
    try {
      for (const std::string& name : expand_hostlist(list.str())) {
        if (const auto node = cluster_.find_node(name)) {
          nodes.push_back(*node);
        } else {
          shape_.refusal = fmt::format("Invalid node name specified: there is no node {}", name);
          break;
        }
      }
    } catch (const InputError& error) {
      shape_.refusal = fmt::format("Invalid node name specified: {}", error.what());
    }
    std::ranges::sort(nodes);
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
    return nodes;
  }

  NodeSet nodes_of(const std::vector<bool>& groups) const {
    NodeSet nodes = shape_.nodes;
    selector_.idle().for_each([&](const Vacancy& vacancy, NodeId first, NodeId end) {
      if (!groups[vacancy.group]) nodes.erase(first, end);
    });
    return nodes;
  }

  void list_nodes() {
    shape_.nodes = selector_.nodes_of(shape_.partition);
    shape_.required = named(request_.required_nodes);
    for (const NodeId node : named(request_.excluded_nodes)) shape_.nodes.erase(node, node + 1);

    const auto constraint = evaluate_constraint(request_.constraint.str(), cluster_);
    if (!constraint) {
      shape_.refusal = fmt::format("Invalid feature specification: {}", request_.constraint.str());
      return;
    }
    shape_.counts_features = constraint->has_counts;
    for (const std::vector<bool>& groups : constraint->choices) shape_.choices.push_back(nodes_of(groups));
    shape_.nodes = shape_.choices.front();
    for (const NodeSet& choice : shape_.choices) shape_.nodes |= choice;
    if (shape_.choices.size() == 1) shape_.choices.clear();
  }

  void size_gpus() {
    shape_.job_gpus = request_.gpus;
    shape_.node_gpus = request_.gpus_per_node;
    shape_.task_gpus = request_.gpus_per_task;
    if (request_.gpus == 0 && request_.gpus_per_node == 0 && request_.gpus_per_task == 0) return;

    shape_.cpus_per_gpu = request_.cpus_per_gpu;
    if (request_.cpus_per_gpu == 0 && request_.cpus_per_task == 0)
      shape_.cpus_per_gpu = partition_.default_cpus_per_gpu;
    shape_.cpus_per_task = std::max(shape_.cpus_per_task, shape_.task_gpus * shape_.cpus_per_gpu);
    for (const NodeGroup& group : cluster_.groups) {
      std::uint64_t mask = 0;
      int index = 0;
      for (const GpuGroup& gpus : group.gpus) {
        const bool suits = request_.gpu_type.empty() || request_.gpu_type == gpus.type;
        for (const int end = index + gpus.count; index < end; ++index) mask |= std::uint64_t{suits} << index;
      }
      shape_.gpu_masks.push_back(mask);
    }
  }

  void choose_memory() {
    const MemoryRules& rules = partition_.memory;
    const auto use = [&](MemoryPer per, Mebibytes amount) {
      // Every way of asking for 0 means all the node has.
      shape_.memory_per = amount.value == 0 ? MemoryPer::Node : per;
      shape_.memory = amount;
    };
    const bool has_gpus = !shape_.gpu_masks.empty();
    if (request_.memory_per != MemoryPer::Default && (has_gpus || request_.memory_per != MemoryPer::Gpu)) {
      use(request_.memory_per, request_.memory);
    } else if (has_gpus && rules.default_per_gpu.value > 0) {
      use(MemoryPer::Gpu, rules.default_per_gpu);
    } else if (rules.default_per_cpu.value > 0) {
      use(MemoryPer::Cpu, rules.default_per_cpu);
    } else if (rules.default_per_node.value > 0 || rules.max_per_cpu.value == 0) {
      use(MemoryPer::Node, rules.default_per_node.value > 0 ? rules.default_per_node : rules.max_per_node);
    } else {
      use(MemoryPer::Cpu, rules.max_per_cpu);
    }
    // Past MaxMemPerCPU, Slurm gives each task more CPUs instead.
    if (shape_.memory_per == MemoryPer::Cpu && rules.max_per_cpu.value > 0) {
      const std::int64_t ratio = ceiling(shape_.memory.value, rules.max_per_cpu.value);
      shape_.cpus_per_task = clamped(shape_.cpus_per_task * ratio);
      shape_.memory.value = ceiling(shape_.memory.value, ratio);
    }
  }

  void size_nodes(bool ignore_max_nodes) {
    std::int64_t tasks = request_.tasks;
    if (tasks == 0 && shape_.task_gpus > 0) tasks = shape_.job_gpus / shape_.task_gpus;
    shape_.tasks_per_node = request_.tasks_per_node;
    shape_.min_nodes = std::max({1, request_.min_nodes, clamped(std::ssize(shape_.required))});
    if (request_.max_nodes == 0 || request_.max_nodes >= partition_.min_nodes) {
      shape_.min_nodes = std::max(shape_.min_nodes, partition_.min_nodes);
    }
    if (shape_.tasks_per_node > 0) {
      shape_.min_nodes = std::max(shape_.min_nodes, clamped(ceiling(tasks, shape_.tasks_per_node)));
    }
    if (shape_.node_gpus > 0) {
      shape_.min_nodes = std::max(shape_.min_nodes, clamped(ceiling(shape_.job_gpus, shape_.node_gpus)));
    }

    if (request_.max_nodes > 0) shape_.max_nodes = request_.max_nodes;
    if (!ignore_max_nodes) shape_.max_nodes = std::min(shape_.max_nodes, partition_.max_nodes);
    if (tasks > 0) shape_.max_nodes = std::min(shape_.max_nodes, std::max(clamped(tasks), shape_.min_nodes));
    if (shape_.job_gpus > 0) shape_.max_nodes = std::min(shape_.max_nodes, shape_.job_gpus);
    shape_.wanted_nodes = request_.max_nodes > 0 && shape_.job_gpus == 0 ? shape_.max_nodes : shape_.min_nodes;

    const std::int64_t node_tasks = std::max(1, shape_.tasks_per_node);
    shape_.min_cpus = std::int64_t{clamped(tasks > 0 ? tasks : shape_.min_nodes * node_tasks)} * shape_.cpus_per_task;
    shape_.node_min_cpus = std::max(request_.min_cpus_per_node, clamped(node_tasks * shape_.cpus_per_task));
    if (shape_.max_nodes == 1) shape_.node_min_cpus = std::max(shape_.node_min_cpus, clamped(shape_.min_cpus));

    shape_.one_node_of_tasks = tasks > 0 && shape_.max_nodes == 1;
    if (request_.threads_per_core > 0) shape_.usable_threads = shape_.charged_threads = request_.threads_per_core;
    const std::int64_t core_tasks =
        request_.tasks_per_core > 0 ? request_.tasks_per_core : int{cluster_.slurm.one_task_per_core};
    if (core_tasks > 0)
      shape_.usable_threads = std::min(shape_.usable_threads, clamped(core_tasks * shape_.cpus_per_task));
  }

  void limit_memory() {
    const MemoryRules& rules = partition_.memory;
    if (shape_.memory_per != MemoryPer::Gpu && !partition_.nodes.empty()) {
      const Mebibytes per_node = shape_.memory_per == MemoryPer::Cpu ? shape_.memory * shape_.node_min_cpus
                                 : shape_.memory.value > 0           ? shape_.memory
                                                           : cluster_.group_of(partition_.nodes.front()).memory;
      if (rules.max_per_cpu.value > 0 && shape_.memory_per == MemoryPer::Node) {
        shape_.node_min_cpus =
            std::max(shape_.node_min_cpus, clamped(ceiling(per_node.value, rules.max_per_cpu.value)));
      } else if (rules.max_per_node.value > 0 && per_node > rules.max_per_node) {
        shape_.refusal = fmt::format("Memory required by task is not available: partition {} allows {} on a node",
                                     partition_.name.str(), format_memory(rules.max_per_node));
      }
    }
  }

  /// Drops the nodes that are too small, and says what the largest lacks if none is left.
  std::string drop_unfit_nodes() {
    if (shape_.nodes.empty()) return "no node has the features or names asked for";
    const bool books_memory = cluster_.slurm.memory_is_consumable;
    const Mebibytes node_memory = shape_.memory_per == MemoryPer::Node ? shape_.memory : Mebibytes{};
    if (!books_memory) shape_.memory_per = MemoryPer::Default;

    Tres most;
    selector_.idle().for_each([&](const Vacancy& vacancy, NodeId first, NodeId end) {
      if (!shape_.nodes.any_in(first, end)) return;
      const NodeGroup& group = cluster_.groups[vacancy.group];
      most.cpus = std::max<std::int64_t>(
          most.cpus, std::int64_t{group.cores} * std::min(group.cpus_per_core, shape_.usable_threads));
      most.memory = std::max(most.memory, group.memory);
      if (!shape_.gpu_masks.empty())
        most.gpus = std::max<std::int64_t>(most.gpus, std::popcount(shape_.gpu_masks[vacancy.group]));
      const bool has_threads = request_.threads_per_core <= std::max(1, group.cpus_per_core);
      if (!has_threads || node_memory > group.memory || offer_on(shape_, group, vacancy).cpus == 0) {
        shape_.nodes.erase(first, end);
      }
    });
    if (!shape_.nodes.empty()) return {};

    const int gpus = shape_.gpu_masks.empty() ? 0 : std::max({1, shape_.node_gpus, shape_.task_gpus});
    const Mebibytes memory = shape_.memory_per == MemoryPer::Cpu   ? shape_.memory * shape_.node_min_cpus
                             : shape_.memory_per == MemoryPer::Gpu ? shape_.memory * gpus
                                                                   : node_memory;
    if (gpus > most.gpus) {
      const std::string type = request_.gpu_type.empty() ? "GPU" : request_.gpu_type.str() + " GPU";
      return fmt::format("it needs {} on a node, and the most is {}", counted(gpus, type), most.gpus);
    }
    if (shape_.node_min_cpus > most.cpus) {
      return fmt::format("it needs {} on a node, and the most is {}", counted(shape_.node_min_cpus, "CPU"), most.cpus);
    }
    if (memory > most.memory) {
      return fmt::format("it needs {} of memory on a node, and the most is {}", format_memory(memory),
                         format_memory(most.memory));
    }
    return "no node has all that it needs on one node";
  }

  void try_idle_cluster() {
    const std::int64_t tasks = shape_.min_cpus / shape_.cpus_per_task;
    const Mebibytes memory =
        shape_.memory *
        (shape_.memory_per == MemoryPer::Cpu ? std::int64_t{clamped(shape_.min_cpus)} : shape_.min_nodes);
    shape_.least = {shape_.min_cpus, cluster_.slurm.memory_is_consumable ? memory : Mebibytes{},
                    std::max({std::int64_t{shape_.job_gpus}, std::int64_t{shape_.node_gpus} * shape_.min_nodes,
                              shape_.task_gpus * tasks}),
                    shape_.min_nodes};
    std::string cause = drop_unfit_nodes();
    if (Placement placement; cause.empty() && selector_.select(shape_, selector_.idle(), shape_.nodes, placement)) {
      shape_.least = tres_of(placement);
      set_lower_bounds();
      return;
    }
    if (cause.empty()) {
      const bool has_required =
          std::ranges::all_of(shape_.required, [&](NodeId node) { return shape_.nodes.contains(node); });
      cause = !has_required ? "a node that it names is outside the partition or too small"
              : shape_.min_nodes > shape_.max_nodes
                  ? fmt::format("it needs {} and may use {}", counted(shape_.min_nodes, "node"), shape_.max_nodes)
                  : fmt::format("it does not fit on {} of the {} that suit it",
                                shape_.max_nodes < shape_.nodes.count() ? std::to_string(shape_.max_nodes) : "all",
                                counted(shape_.nodes.count(), "node"));
    }
    shape_.impossible = fmt::format("in partition {}, {}", partition_.name.str(), cause);
  }

  void set_lower_bounds() {
    int threads = 1;
    int node_cpus = 1;
    int node_cores = no_limit;
    const int gpus =
        shape_.gpu_masks.empty()
            ? 0
            : std::max({1, shape_.node_gpus, shape_.task_gpus, shape_.max_nodes == 1 ? shape_.job_gpus : 0});
    const Mebibytes memory = shape_.memory_per == MemoryPer::Node ? shape_.memory : Mebibytes{};
    bool memory_is_scarcer = false;
    selector_.idle().for_each([&](const Vacancy& vacancy, NodeId first, NodeId end) {
      if (!shape_.nodes.any_in(first, end)) return;
      const NodeGroup& group = cluster_.groups[vacancy.group];
      threads = std::max(threads, std::min(group.cpus_per_core, shape_.usable_threads));
      node_cpus = std::max(node_cpus, offer_on(shape_, group, vacancy).cpus);
      const int cores = share_on(shape_, group, vacancy, shape_.node_min_cpus, 0).cores;
      node_cores = std::min(node_cores, cores);
      memory_is_scarcer |= memory * group.cores > group.memory * cores;
    });
    // Memory is left out where it is no scarcer than the cores, so that more shapes have the same least room.
    shape_.least_room = {node_cores, gpus, memory_is_scarcer ? memory : Mebibytes{}};
    shape_.least_nodes = std::max(shape_.min_nodes, clamped(ceiling(shape_.min_cpus, node_cpus)));
    shape_.least_cores = std::max(ceiling(shape_.min_cpus, threads), std::int64_t{shape_.least_nodes} * node_cores);
  }

  const ResourceRequest& request_;
  const Cluster& cluster_;
  const Partition& partition_;
  Selector& selector_;
  Shape shape_;
};

}  // namespace

Shape shape_request(const ResourceRequest& request, int partition, bool ignore_max_nodes, Selector& selector) {
  return Shaper(request, partition, selector).shape(ignore_max_nodes);
}

}  // namespace twinrack
