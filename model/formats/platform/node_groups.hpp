#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/cluster/cluster.hpp"
#include "model/formats/platform.hpp"
#include "model/formats/platform/reading.hpp"
#include "model/formats/platform/slurm_section.hpp"

namespace twinrack {

/// A node's processors, with what its group leaves out inferred as Slurm infers it.
struct Layout {
  int sockets = 1, cores_per_socket = 1, threads_per_core = 1;
  int cpus = 1;  ///< As stated, which may be at odds with the rest.

  int cores() const { return sockets * cores_per_socket; }
  int threads() const { return cores() * threads_per_core; }
  bool is_consistent() const { return cpus == threads() || cpus == cores() || cpus == sockets; }
};

Layout read_layout(const Field& group);
/// "8", "a100:8" or "a100:2,v100:2".
std::vector<GpuGroup> read_gpus(const Field& gpus);
/// What comes before the number in the names of a group that has no `names`.
std::string numbered_prefix(std::string_view group_name);
std::vector<std::string> read_node_names(const Field& group);
/// Refuses a name that a host list or a table could not hold.
void check_name(const Field& owner, std::string_view name);

/// Fills in the cluster's groups and nodes, and the counts of what the groups state.
void read_node_groups(const Field& nodes, const SlurmSection& slurm, Reading& reading, Cluster& cluster,
                      PlatformCounts& counts);

}  // namespace twinrack
