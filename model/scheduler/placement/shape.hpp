#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/cluster/cluster.hpp"
#include "model/scheduler/placement/books.hpp"
#include "model/scheduler/placement/node_set.hpp"
#include "model/workload/resource_request.hpp"

namespace twinrack {

/// What is free on a node.
struct NodeRoom {
  int cores = 1;
  int gpus = 0;
  Mebibytes memory;

  bool operator==(const NodeRoom&) const = default;
};

/// A request as one partition sees it: with the site's defaults applied, and the nodes that could ever serve it.
/// CPUs are counted as the job can use them: under --hint=nomultithread a core offers one.
struct Shape {
  int partition = 0;
  int number = 0;  ///< Among the shapes of a run.
  std::int64_t min_cpus = 1;
  int cpus_per_task = 1;
  int tasks_per_node = 0;
  int min_nodes = 1;
  int wanted_nodes = 1;  ///< The top of a range such as -N 2-4.
  int max_nodes = no_limit;
  int node_min_cpus = 1;
  int node_max_cpus = no_limit;
  int usable_threads = no_limit;    ///< Of each core.
  int charged_threads = no_limit;   ///< Of each core: those that count for memory per CPU.
  bool charges_whole_cores = true;  ///< See SlurmSettings.

  MemoryPer memory_per = MemoryPer::Default;  ///< Default where memory is not booked at all.
  Mebibytes memory;
  int job_gpus = 0, node_gpus = 0, task_gpus = 0, cpus_per_gpu = 0;
  std::vector<std::uint64_t> gpu_masks;  ///< By node group: the GPUs of the right type. Empty for a job without GPUs.

  bool one_node_of_tasks = false;  ///< It states its tasks, and all must be on one node.
  bool whole_nodes = false, exclusive_user = false, contiguous = false, spread = false;

  NodeSet nodes;
  std::vector<NodeSet> choices;  ///< For "[a|b]": all nodes must come from one of these.
  std::vector<NodeId> required;

  /// Slurm's error for a request that it refuses whatever the partition's limits.
  std::string refusal;
  /// Why no state of the partition can hold it; empty if an idle one can.
  std::string impossible;
  bool counts_features = false;
  Tres least;                    ///< What it gets on an idle cluster; if impossible, what it asks.
  std::int64_t least_cores = 1;  ///< No placement takes fewer.
  int least_nodes = 1;           ///< Nor fewer nodes.
  NodeRoom least_room;           ///< A node with less is of no use.
};

/// What one node can give a job.
/// Aligned so that it is returned in registers.
struct alignas(8) NodeOffer {
  int cpus = 0;  ///< 0 if the node is of no use to it.
  int gpus = 0;
  int size = 0;  ///< The free CPUs by which best fit compares nodes, whether or not the job's tasks could fill them.
};

NodeOffer offer_on(const Shape& shape, const NodeGroup& group, const Vacancy& vacancy);

/// What a job holds on one node where it runs `cpus` CPUs' worth of tasks with `gpus` GPUs.
Share share_on(const Shape& shape, const NodeGroup& group, const Vacancy& vacancy, int cpus, int gpus);

}  // namespace twinrack
