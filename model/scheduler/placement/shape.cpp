#include "model/scheduler/placement/shape.hpp"

#include <algorithm>
#include <bit>

namespace twinrack {
namespace {

int at_most(int count, std::int64_t bound) { return static_cast<int>(std::min<std::int64_t>(count, bound)); }

Mebibytes memory_per_core(const Shape& shape, const NodeGroup& group) {
  return shape.memory * std::min(group.cpus_per_core, shape.charged_threads);
}

Mebibytes memory_per_node(const Shape& shape, const NodeGroup& group) {
  return shape.memory.value == 0 ? group.memory : shape.memory;
}

std::uint64_t lowest_bits(std::uint64_t bits, int count) {
  std::uint64_t rest = bits;
  for (; count > 0; --count) rest &= rest - 1;
  return bits ^ rest;
}

}  // namespace

NodeOffer offer_on(const Shape& shape, const NodeGroup& group, const Vacancy& vacancy) {
  int cores = vacancy.cores;
  int most_cpus = shape.node_max_cpus;
  int gpus = shape.gpu_masks.empty() ? 0 : std::popcount(vacancy.gpus & shape.gpu_masks[vacancy.group]);
  switch (shape.memory_per) {
    case MemoryPer::Default: break;
    case MemoryPer::Node: cores = vacancy.memory >= memory_per_node(shape, group) ? cores : 0; break;
    case MemoryPer::Cpu:
      if (shape.charges_whole_cores || shape.whole_nodes) {
        cores = at_most(cores, vacancy.memory / memory_per_core(shape, group));
      } else {
        most_cpus = at_most(most_cpus, vacancy.memory / shape.memory);
      }
      break;
    case MemoryPer::Gpu: gpus = at_most(gpus, vacancy.memory / shape.memory); break;
  }
  if (shape.whole_nodes &&
      (cores < group.cores || group.cpus() > shape.node_max_cpus || std::popcount(vacancy.gpus) < group.gpu_count())) {
    return {};
  }

  const int size = std::min(cores * std::min(group.cpus_per_core, shape.usable_threads), most_cpus);
  int cpus = size;
  if (!shape.gpu_masks.empty()) {
    if (shape.cpus_per_gpu > 0) gpus = std::min(gpus, cpus / shape.cpus_per_gpu);
    if (gpus < std::max(1, shape.node_gpus)) return {};
    if (shape.task_gpus > 0) cpus = at_most(cpus, std::int64_t{gpus / shape.task_gpus} * shape.cpus_per_task);
  }
  if (cpus < shape.node_min_cpus) return {};
  // For a job with GPUs, Slurm compares nodes only by the CPUs that its tasks could fill.
  const bool has_gpus = !shape.gpu_masks.empty();
  if (shape.tasks_per_node > 0) return {shape.node_min_cpus, gpus, has_gpus ? shape.node_min_cpus : size};
  if (shape.cpus_per_task > 1) cpus = std::max(cpus - cpus % shape.cpus_per_task, shape.node_min_cpus);
  if (has_gpus) return {cpus, gpus, shape.one_node_of_tasks ? shape.node_min_cpus : cpus};
  return {cpus, gpus, shape.memory_per == MemoryPer::Cpu ? cpus : size};
}

Share share_on(const Shape& shape, const NodeGroup& group, const Vacancy& vacancy, int cpus, int gpus) {
  Share share;
  const int threads = std::min(group.cpus_per_core, shape.usable_threads);
  cpus = std::max(cpus, gpus * shape.cpus_per_gpu);
  share.cores = shape.whole_nodes ? group.cores : threads == 1 ? cpus : (cpus + threads - 1) / threads;
  const bool rounded_up = shape.charges_whole_cores || shape.whole_nodes;
  share.cpus = rounded_up ? share.cores * group.cpus_per_core : cpus;
  if (shape.whole_nodes) {
    share.gpus = vacancy.gpus;
  } else if (gpus > 0) {
    share.gpus = lowest_bits(vacancy.gpus & shape.gpu_masks[vacancy.group], gpus);
  }
  switch (shape.memory_per) {
    case MemoryPer::Default: break;
    case MemoryPer::Node: share.memory = memory_per_node(shape, group); break;
    case MemoryPer::Cpu:
      share.memory = rounded_up ? memory_per_core(shape, group) * share.cores : shape.memory * cpus;
      break;
    case MemoryPer::Gpu: share.memory = shape.memory * gpus; break;
  }
  return share;
}

}  // namespace twinrack
