#pragma once

#include <cstddef>
#include <cstdint>

#include "model/base/symbol.hpp"
#include "model/base/units.hpp"

namespace twinrack {

enum class MemoryPer : std::uint8_t { Default, Node, Cpu, Gpu };
enum class Exclusive : std::uint8_t { No, Node, User };

/// The resources a job asks for, as sbatch sends them to the controller: after sbatch's own rules (-N 4 -n 2 becomes
/// -N 2), before the site's defaults. A count of 0 means "not given".
struct ResourceRequest {
  int tasks = 0;
  int cpus_per_task = 0;
  int min_nodes = 0;
  int max_nodes = 0;
  int tasks_per_node = 0;
  int min_cpus_per_node = 0;  ///< --mincpus
  std::int16_t tasks_per_core = 0;
  std::int16_t threads_per_core = 0;  ///< 1 for --hint=nomultithread.

  int gpus = 0;  ///< --gpus: over the whole job.
  std::int16_t gpus_per_node = 0;
  std::int16_t gpus_per_task = 0;
  std::int16_t cpus_per_gpu = 0;

  Exclusive exclusive = Exclusive::No;
  bool contiguous = false;
  bool spread = false;  ///< --spread-job
  MemoryPer memory_per = MemoryPer::Default;
  Mebibytes memory;  ///< 0 per node is --mem=0: all the node has.

  Symbol gpu_type;
  Symbol constraint;
  Symbol required_nodes, excluded_nodes;  ///< Host lists.

  bool wants_gpus() const { return gpus > 0 || gpus_per_node > 0 || gpus_per_task > 0; }
  bool operator==(const ResourceRequest&) const = default;

  struct Hash {
    std::size_t operator()(const ResourceRequest& request) const;
  };
};

}  // namespace twinrack
