#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/commands/command_line.hpp"
#include "model/workload/job.hpp"

namespace twinrack {

/// sbatch's options once each has been read, before the rules that relate them. A count of 0 means "not given".
struct SbatchOptions {
  Job job;  ///< What goes to the controller as it was typed.
  std::optional<Mebibytes> memory_per_node, memory_per_cpu, memory_per_gpu, tmp_disk;
  std::string array, hint, node_list, exclude, licenses;
  std::string gres, gpus, gpus_per_node, gpus_per_socket, gpus_per_task;
  int tasks_per_gpu = 0, sockets_per_node = 0, cores_per_socket = 0;
  bool extra_node_info = false, overcommit = false, use_min_nodes = false;
  bool wrap = false, ignore_pbs = false, quiet = false, verbose = false;
  bool no_nodes = false;  ///< -N 0
  std::vector<std::string> notes;
  std::vector<GivenOption> given;

  /// Records that `what`, such as "--licenses", bears on scheduling but is not modelled.
  void not_modelled(std::string_view what);
};

/// Every option of Slurm 22.05's sbatch.
std::span<const OptionSpec> sbatch_option_specs();

/// Reads one option, by its long name, over any earlier value. Throws CommandError.
void apply_sbatch_option(std::string_view name, const std::optional<std::string>& value, SbatchOptions& options,
                         const CommandContext& context);

}  // namespace twinrack
