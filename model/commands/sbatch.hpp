#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/commands/command_line.hpp"
#include "model/workload/job.hpp"

namespace twinrack {

/// Only ever read for its directives.
struct BatchScript {
  std::string name;  ///< Without its folder.
  std::string bytes;
};

/// Gives the script that the command line names, or nothing if there is no such file. With an empty name, gives what
/// stands for standard input: nothing for a script without directives.
using ScriptReader = std::function<std::optional<BatchScript>(const std::string& name)>;

/// What one sbatch command submits. The caller adds the id and what the program does.
struct Submission {
  Job job;                           ///< With `refusal` set if sbatch refuses it.
  std::vector<std::int32_t> tasks;   ///< Empty unless it is an array.
  std::vector<std::string> notes;    ///< Options that bear on scheduling and are not modelled.
  std::vector<GivenOption> options;  ///< By their long names, in the order in which they were read.

  std::size_t job_count() const { return tasks.empty() ? 1 : tasks.size(); }
  /// Appends the job, or one for each task of the array.
  void append_to(std::vector<Job>& jobs) const;
};

/// `sbatch ARGUMENTS`, as far as sbatch itself judges it. What depends on partitions, nodes, accounts and other jobs
/// is left to the scheduler.
Submission sbatch(const Words& arguments, const CommandContext& context, const ScriptReader& read_script = {});

}  // namespace twinrack
