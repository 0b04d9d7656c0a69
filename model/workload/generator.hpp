#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/input_error.hpp"
#include "model/cluster/cluster.hpp"
#include "model/workload/workload.hpp"

namespace twinrack {

enum class JobClass : std::uint8_t { Array, OpenMp, Mpi, BigMemory, Gpu };
inline constexpr std::array<std::string_view, 5> job_class_names{"arrays", "openmp", "mpi", "big_memory", "gpu"};

template <class Value>
using PerJobClass = std::array<Value, job_class_names.size()>;

/// The most jobs and array tasks that a scene may generate or list.
inline constexpr int max_scene_jobs = 5'000'000;
inline constexpr Seconds longest_scene = day * 36'500;

struct GeneratorSettings {
  /// Without it: as long as `jobs` take to offer `load`, or else a week.
  std::optional<Seconds> duration;
  double load = 0.8;  ///< The work offered to each kind of node, as a share of what it can do.
  int jobs = 0;       ///< 0 for as many as `load` takes. With `duration`, runtimes are scaled to meet `load`.
  int users = 40;
  /// Weights by number of jobs, among the classes that share a kind of node.
  PerJobClass<double> mix{50, 22, 13, 5, 10};
  Location where;
};

/// Made-up users and jobs that fit `cluster`, with ids from its FirstJobId. Every figure in it is assumed. Throws
/// InputError if the cluster can run nothing in the mix, or if there would be more than max_scene_jobs.
Workload generate_workload(const GeneratorSettings& settings, const Cluster& cluster, Calendar calendar,
                           std::uint64_t seed, std::vector<std::string>& notes);

}  // namespace twinrack
