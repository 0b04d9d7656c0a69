#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "model/base/hostlist.hpp"
#include "model/base/text.hpp"
#include "model/commands/scripts/performance.hpp"

namespace twinrack {

int Allocation::tasks() const {
  return asked.tasks > 0 ? asked.tasks : static_cast<int>(attempt.tres.nodes) * std::max(1, asked.tasks_per_node);
}

Environment Allocation::variables() const {
  Environment all{{"USER", attempt.user.str()}, {"HOME", "/home/" + attempt.user.str()}};
  if (shares.empty()) return all;
  const auto set = [&](std::string_view names, const auto& value) {
    for (const std::string_view name : split(names, " ")) all[fmt::format("SLURM_{}", name)] = fmt::to_string(value);
  };
  std::vector<std::string> nodes;
  for (const Share& share : shares) {
    for (int i = 0; i < share.node_count; ++i) nodes.push_back(cluster.nodes[share.first_node + i].name);
  }
  set("JOB_ID JOBID", attempt.id.number);
  set("JOB_NAME", attempt.name.str());
  set("JOB_PARTITION", attempt.partition.str());
  set("JOB_QOS", attempt.qos.str());
  set("JOB_NODELIST NODELIST", compress_hostlist(nodes));
  set("JOB_NUM_NODES NNODES", nodes.size());
  set("CPUS_ON_NODE", shares.front().cpus);
  set("SUBMIT_DIR", all["HOME"]);
  set("SUBMIT_HOST", cluster.login.name);
  set("CLUSTER_NAME", cluster.name);
  if (!attempt.account.empty()) set("JOB_ACCOUNT", attempt.account.str());
  // As in Slurm, these are there only if they were asked for.
  if (asked.tasks > 0) set("NTASKS NPROCS", asked.tasks);
  if (asked.tasks_per_node > 0) set("NTASKS_PER_NODE", asked.tasks_per_node);
  if (asked.cpus_per_task > 0) set("CPUS_PER_TASK", asked.cpus_per_task);
  if (asked.memory_per == MemoryPer::Node) set("MEM_PER_NODE", asked.memory.value);
  if (asked.memory_per == MemoryPer::Cpu) set("MEM_PER_CPU", asked.memory.value);
  if (attempt.id.is_array_task()) {
    set("ARRAY_JOB_ID", attempt.id.number);
    set("ARRAY_TASK_ID", attempt.id.task);
  }
  for (int gpu = 0; gpu < std::popcount(shares.front().gpus); ++gpu) {
    all["CUDA_VISIBLE_DEVICES"] += fmt::format("{}{}", gpu > 0 ? "," : "", gpu);
    set("GPUS_ON_NODE", gpu + 1);
  }
  return all;
}

std::string output_name(std::string_view pattern, const Allocation& allocation) {
  const Attempt& job = allocation.attempt;
  std::string name;
  constexpr std::size_t longest_path = 4'096;
  for (std::size_t at = 0; at < pattern.size() && name.size() < longest_path; ++at) {
    const std::size_t letter = pattern.find_first_not_of("0123456789", at + 1);
    if (pattern[at] != '%' || letter == std::string_view::npos) {
      name += pattern[at];
      continue;
    }
    const int width = std::min(to_number<int>(pattern.substr(at + 1, letter - at - 1)).value_or(0), 10);
    const auto padded = [&](auto number) { return fmt::format("{:0>{}}", number, std::max(1, width)); };
    switch (pattern[letter]) {
      // An array's tasks have no numbers of their own here, and must not share a file.
      case 'j':
      case 'J': name += padded(to_string(job.id)); break;
      case 'A': name += padded(job.id.number); break;
      // Slurm's mark for "none".
      case 'a': name += job.id.is_array_task() ? padded(job.id.task) : "4294967294"; break;
      case 'x': name += job.name.str(); break;
      case 'u': name += job.user.str(); break;
      case 'N':
        name += allocation.shares.empty() ? "%N" : allocation.cluster.nodes[allocation.shares.front().first_node].name;
        break;
      case '%': name += '%'; break;
      default: name += pattern.substr(at, letter - at + 1);
    }
    at = letter;
  }
  return name_in_home(name);
}

}  // namespace twinrack
