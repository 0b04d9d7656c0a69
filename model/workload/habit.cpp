#include "model/workload/habit.hpp"

#include <algorithm>
#include <array>
#include <cmath>

/// Every figure here is assumed.
namespace twinrack {
namespace {

/// What a job takes on each of its nodes.
struct Shape {
  std::string_view name;
  Seconds runtime;
  int nodes = 1, cores = 1, gpus = 0;
  /// Its memory over what its cores' share of the node would be.
  double memory_appetite = 0.5;
};

int part_of(int whole, int divisor, int least) { return std::max(whole / divisor, least); }

Shape draw_mpi_shape(const NodePool& pool, Random& random) {
  Shape shape{
      random.one_of<std::string_view>({"gadget", "ramses", "vasp", "lammps", "openfoam", "wrf", "cp2k", "grmhd"}),
      hour * 4};
  shape.cores = pool.node->cores;
  // Each doubling is rarer than the last, up to 40% of the pool. Where nodes are small, jobs start with more of them.
  const int largest = std::max(pool.node_count * 2 / 5, std::min(pool.node_count, 2));
  shape.nodes = std::min(shape.cores < 4 ? 4 : 1, largest);
  while (shape.nodes * 2 <= largest && random.chance(0.55)) shape.nodes *= 2;
  return shape;
}

Shape draw_shape(JobClass kind, const NodePool& pool, Random& random) {
  const int cores = pool.node->cores;
  const auto name = [&](std::initializer_list<std::string_view> names) { return random.one_of(names); };
  Shape shape;
  switch (kind) {
    case JobClass::Array:
      shape = {name({"mcmc-chain", "param-scan", "geant4", "bootstrap", "reduce-frames", "docking"}), hour * 1.2};
      break;
    case JobClass::OpenMp:
      shape = {name({"camb", "halo-finder", "orca", "ray-trace", "fit-spectra", "mesh-refine"}), hour * 2.5};
      shape.cores = part_of(cores, random.one_of({16, 8, 8, 4, 4, 2}), 2);
      break;
    case JobClass::Mpi: shape = draw_mpi_shape(pool, random); break;
    case JobClass::BigMemory:
      shape = {name({"assemble", "covariance", "diagonalise", "merge-trees", "mathematica"}), hour * 3};
      shape.cores = part_of(cores, random.one_of({16, 8, 4}), 1);
      shape.memory_appetite = random.one_of({0.5, 0.6, 0.75, 0.9}) * cores / shape.cores;
      return shape;
    case JobClass::Gpu:
      shape = {name({"train", "finetune", "gromacs", "emulator", "inference", "nbody-gpu"}), hour * 2.5};
      shape.gpus = std::min(random.one_of({1, 1, 1, 1, 1, 2, 2, 4, 8}), pool.node->gpu_count());
      shape.cores = part_of(cores * shape.gpus, pool.node->gpu_count() * random.one_of({1, 1, 2}), 1);
      break;
  }
  shape.memory_appetite = random.one_of({0.25, 0.5, 0.5, 0.75, 0.9});
  return shape;
}

/// In whole gigabytes where that is possible, as people write it.
Mebibytes memory_of(const Shape& shape, const Allowance& most, const NodeGroup& node) {
  const double wanted = static_cast<double>(node.memory.value) * shape.cores / node.cores * shape.memory_appetite;
  const Mebibytes memory = std::min({Mebibytes{std::max<std::int64_t>(static_cast<std::int64_t>(wanted), 1)},
                                     most.memory_per_node, most.memory_per_core * shape.cores});
  return memory.value < 1024 ? memory : memory / 1024 * 1024;
}

ResourceRequest request_for(JobClass kind, const Shape& shape, const NodeGroup& node) {
  ResourceRequest request{.min_nodes = shape.nodes, .max_nodes = shape.nodes};
  request.tasks_per_node = kind == JobClass::Mpi ? shape.cores : 1;
  request.tasks = shape.nodes * request.tasks_per_node;
  request.cpus_per_task = shape.cores / request.tasks_per_node * node.cpus_per_core;
  request.gpus_per_node = static_cast<std::int16_t>(shape.gpus);
  return request;
}

constexpr auto round_minutes =
    std::to_array<double>({1, 2, 5, 10, 15, 20, 30, 60, 120, 180, 240, 360, 480, 720, 1080, 1440, 2160, 2880});

Seconds rounded_up(Seconds time) {
  const auto* const found = std::ranges::lower_bound(round_minutes, time / minute);
  return found == round_minutes.end() ? day * std::ceil(time / day) : minute * *found;
}

/// To a limit that someone might have typed, within a sixth of `time`.
Seconds rounded_nearby(Seconds time) {
  const Seconds step = time >= hour * 3 ? hour : time >= minute * 30 ? minute * 10 : minute;
  return step * std::max(std::round(time / step), 1.0);
}

}  // namespace

bool suits(JobClass kind, const Allowance& most, const NodePool& pool, const Cluster& cluster) {
  const NodeGroup& node = *pool.node;
  const bool single_node = most.min_nodes == 1;
  switch (kind) {
    case JobClass::Array: return single_node;
    case JobClass::OpenMp: return single_node && most.cores_per_node >= 2;
    case JobClass::Mpi: return node.on_fabric && (most.max_nodes >= 2 || most.cores_per_node >= 2);
    case JobClass::BigMemory:
      return single_node && cluster.slurm.memory_is_consumable && node.cores >= 4 && node.memory.value >= 4096 &&
             most.memory_per_core * 2 >= node.memory * 4 / node.cores && most.memory_per_node * 2 >= node.memory;
    case JobClass::Gpu: return most.gpus_per_node > 0;
  }
  return false;
}

Habit draw_habit(JobClass kind, Symbol user, const Allowance& most, const NodePool& pool, const Cluster& cluster,
                 Random& random) {
  Shape shape = draw_shape(kind, pool, random);
  shape.nodes = std::clamp(shape.nodes, most.min_nodes, most.max_nodes);
  shape.cores = std::min(shape.cores, most.cores_per_node);
  shape.gpus = std::min(shape.gpus, most.gpus_per_node);

  Habit habit;
  Job& job = habit.job;
  job.name = Symbol(shape.name);
  job.user = user;
  job.account = most.account;
  job.qos = most.qos;
  job.partition = pool.partition->name;
  job.resources = request_for(kind, shape, *pool.node);
  // A node of 1 MB is Slurm's way of saying that memory was never configured.
  if (pool.node->memory.value > 1) {
    job.resources.memory_per = MemoryPer::Node;
    job.resources.memory = memory_of(shape, most, *pool.node);
  }
  // Where memory is booked, a job that asks for none gets all of that 1 MB, and with it the node.
  const Mebibytes booked = std::max(job.resources.memory, Mebibytes{1});
  habit.width = shape.nodes * pool.share_of_node(shape.cores, booked, shape.gpus, cluster.slurm);
  habit.longest_limit = most.time;
  habit.usual_runtime = std::min(shape.runtime * random.factor(0.8), most.time / 2);
  habit.padding = random.one_of({1.5, 2.0, 2.0, 3.0, 3.0, 5.0});
  if (kind == JobClass::Array && most.array_tasks > 1) {
    habit.array_tasks = std::min(random.one_of({10, 16, 20, 32, 50, 64}), most.array_tasks);
    if (habit.array_tasks >= 32 && random.chance(0.25)) job.array_throttle = 16;
  }
  return habit;
}

void set_times(Job& job, const Habit& habit, Seconds runtime, double time_scale, Fate fate) {
  if (fate == Fate::RunsOutOfTime && runtime >= minute) {
    job.time_limit = std::min(rounded_nearby(runtime), habit.longest_limit);
    job.runtime = job.time_limit * 1.5;
    return;
  }
  const Seconds usual_limit = habit.usual_runtime * time_scale * habit.padding;
  job.time_limit = std::min(rounded_up(std::max(usual_limit, runtime * 1.1)), habit.longest_limit);
  job.runtime = {std::clamp(std::round(runtime.value), 1.0, std::floor(job.time_limit.value * 0.95))};
  if (fate == Fate::Fails) job.outcome = JobState::Failed;
  if (fate == Fate::RunsOutOfMemory) job.outcome = JobState::OutOfMemory;
}

}  // namespace twinrack
