#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/cluster/cluster.hpp"
#include "model/formats/document.hpp"
#include "model/formats/text_file.hpp"

/// Clusters, from any of the files that describe one. `notes` gains what the user should be told.
namespace twinrack {

/// The keys at the top of a platform.
inline constexpr auto platform_keys =
    std::to_array<std::string_view>({"format", "name", "defaults", "login", "nodes", "down", "network", "storage",
                                     "partitions", "switches", "qos", "default_qos", "salloc_qos", "slurm"});

/// Whether the text is a slurm.conf or a listing of `scontrol show node`, `partition` or `config`. Also true of what
/// users take for one, such as an sinfo listing, which read_platform refuses with what to use instead.
bool is_slurm_description(std::string_view text);

/// A platform YAML, a slurm.conf with the files beside it, or scontrol listings, in the shape of a platform YAML.
Document read_platform(const TextFile& file, std::vector<std::string>& notes);

/// Identical nodes in one partition, with memory not counted: the machine of an SWF header.
Document uniform_platform(std::string_view name, int nodes, int cpus_per_node);

/// `--set KEY=VALUE`. Partitions and switches follow a node group whose count changes.
void set_platform_value(Document& platform, std::string_view key, std::string_view value);

/// Throws InputError for any fault, and for a listing that lacks what a run needs.
Cluster build_cluster(const Document& platform, std::vector<std::string>& notes);

/// A platform as its files state it: CPUs and memory include what Slurm keeps back for the system.
struct PlatformCounts {
  struct PartitionCount {
    std::string name;
    std::int64_t nodes = 0;
    bool is_default = false;
  };

  std::string name;
  std::int64_t nodes = 0, cpus = 0, gpus = 0, switches = 0;
  Mebibytes memory;
  std::vector<PartitionCount> partitions;
  /// Empty if build_cluster will take it. Otherwise what the listing lacks, and the scontrol command that gives it.
  std::string cannot_run;
};

/// For `twinrack inspect`. Checks what build_cluster checks, with the same notes, but takes a partial listing too.
PlatformCounts count_platform(const Document& platform, std::vector<std::string>& notes);

}  // namespace twinrack
