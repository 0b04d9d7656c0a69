#include "model/commands/sbatch.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/base/hostlist.hpp"
#include "model/base/text.hpp"
#include "model/commands/batch_script.hpp"
#include "model/commands/sbatch_gpus.hpp"
#include "model/commands/sbatch_options.hpp"
#include "model/commands/sbatch_values.hpp"
#include "model/workload/dependency.hpp"
#include "model/workload/job_list.hpp"

namespace twinrack {
namespace {

[[noreturn]] void refuse_submission(std::string_view cause) {
  throw CommandError(fmt::format("Batch job submission failed: {}", cause));
}

/// The script's directives first, so that the command line overrides them.
void read_options(const Words& words, const CommandContext& context, const ScriptReader& read_script,
                  SbatchOptions& options) {
  const Arguments arguments = parse_arguments(words, sbatch_option_specs(), Operands::EndOptions);
  const auto apply_command_line = [&](SbatchOptions& target) {
    for (const auto& [spec, value] : arguments.options) apply_sbatch_option(spec.name, value, target, context);
  };
  // Alone at first: its faults are reported before the script's, and a refused job keeps what it says.
  apply_command_line(options);

  std::string operand = arguments.operands.empty() ? "" : arguments.operands.front();
  if (operand == ":") {
    options.notes.emplace_back("heterogeneous jobs are not modelled: only the first component is submitted");
    operand.clear();
  }
  if (options.wrap) {
    if (!operand.empty()) throw CommandError("Script arguments not permitted with --wrap option");
    if (options.job.name.empty()) options.job.name = Symbol("wrap");
    return;
  }
  const std::optional<BatchScript> script = read_script ? read_script(operand) : std::nullopt;
  if (!script && !operand.empty()) throw CommandError("Unable to open file " + operand);
  if (!script) return;

  if (options.job.name.empty()) options.job.name = Symbol(script->name);
  check_batch_script(script->bytes);
  apply_sbatch_directives(script->bytes, options, context);
  if (!options.ignore_pbs) apply_foreign_directives(script->bytes, options, context);
  apply_command_line(options);
}

void settle_memory(SbatchOptions& options) {
  ResourceRequest& request = options.job.resources;
  for (const auto& [amount, per] : {std::pair{options.memory_per_node, MemoryPer::Node},
                                    {options.memory_per_cpu, MemoryPer::Cpu},
                                    {options.memory_per_gpu, MemoryPer::Gpu}}) {
    if (!amount) continue;
    if (request.memory_per != MemoryPer::Default) {
      throw CommandError("--mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.");
    }
    request.memory_per = per;
    request.memory = *amount;
  }
  // The controller reads --mem-per-cpu=0 as --mem=0.
  if (request.memory_per == MemoryPer::Cpu && request.memory.value == 0) request.memory_per = MemoryPer::Node;
}

void settle_hint(SbatchOptions& options) {
  ResourceRequest& request = options.job.resources;
  // sbatch drops the hint in favour of the options that say the same thing exactly.
  if (request.tasks_per_core > 0 || request.threads_per_core > 0 || options.extra_node_info) return;
  for (const std::string_view hint : split(options.hint, ",")) {
    if (!is_one_of(hint, "compute_bound memory_bound multithread nomultithread")) {
      throw CommandError(fmt::format("unrecognized --hint argument \"{}\", see --hint=help", hint));
    }
    request.threads_per_core = equal_ignoring_case(hint, "multithread") ? 0 : 1;
    if (equal_ignoring_case(hint, "memory_bound")) options.cores_per_socket = 1;
  }
}

/// In Slurm's order, each once.
std::vector<std::string> named_nodes(std::string_view list, std::string_view option, SbatchOptions& options,
                                     const Cluster& cluster) {
  if (list.find('/') != std::string_view::npos) {
    options.not_modelled(fmt::format("--{}=FILE", option));
    return {};
  }
  try {
    std::vector<std::string> names = list.empty() ? std::vector<std::string>{} : expand_hostlist(list);
    // The scheduler says which name is wrong, but a list this far off is not worth sorting.
    constexpr std::size_t most_unknown_nodes = 10'000;
    if (names.size() > cluster.nodes.size() + most_unknown_nodes) refuse_submission("Invalid node name specified");
    std::ranges::sort(names, node_name_less);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
  } catch (const InputError&) {
    refuse_submission("Invalid node name specified");
  }
}

void settle_nodes_and_tasks(SbatchOptions& options, const Cluster& cluster) {
  ResourceRequest& request = options.job.resources;
  std::vector<std::string> required = named_nodes(options.node_list, "nodelist", options, cluster);
  request.min_nodes = std::max(request.min_nodes, static_cast<int>(required.size()));
  if (request.max_nodes > 0 && request.min_nodes > request.max_nodes) {
    throw CommandError(fmt::format("invalid number of nodes (-N {}-{})", request.min_nodes, request.max_nodes));
  }

  const bool fixed_nodes = request.max_nodes == 0 || request.max_nodes == request.min_nodes;
  if (request.tasks == 0 && fixed_nodes) {
    const auto multiply = [&](std::int64_t factor) {
      if (factor > 0) request.tasks = saturated(factor * std::max({request.tasks, request.min_nodes, 1}));
    };
    if (request.tasks_per_node > 0) {
      multiply(request.tasks_per_node);
    } else if (request.min_nodes > 0 || options.extra_node_info) {
      for (const int factor : {options.sockets_per_node, options.cores_per_socket, int{request.threads_per_core}}) {
        multiply(factor);
      }
    }
  }

  // No more nodes than tasks, even if some were named.
  if (request.tasks > 0) request.max_nodes = std::min(request.max_nodes, request.tasks);
  if (request.tasks > 0 && request.tasks < request.min_nodes) {
    request.min_nodes = request.max_nodes = request.tasks;
    required.resize(std::min(required.size(), static_cast<std::size_t>(request.tasks)));
  }
  request.required_nodes = Symbol(compress_hostlist(required));
  request.excluded_nodes = Symbol(compress_hostlist(named_nodes(options.exclude, "exclude", options, cluster)));
}

/// Options that a request has no field for, but that come to the same as another request.
void settle_equivalents(SbatchOptions& options) {
  ResourceRequest& request = options.job.resources;
  if (options.sockets_per_node > 0) options.not_modelled("--sockets-per-node");
  if (options.cores_per_socket > 0) options.not_modelled("--cores-per-socket");
  if (options.overcommit && request.gpus_per_task > 0) {
    options.not_modelled("--overcommit with --gpus-per-task");
  } else if (options.overcommit) {
    // All the tasks of a node share the CPUs of one.
    request.tasks = request.tasks_per_node = 0;
  }
  if (options.use_min_nodes && request.max_nodes > request.min_nodes) {
    if (request.tasks > 0) options.not_modelled("--use-min-nodes with --ntasks");
    if (request.tasks == 0) request.max_nodes = request.min_nodes;
  }
}

std::vector<std::int32_t> settle_array(SbatchOptions& options, int max_array_size) {
  const std::string_view text = options.array;
  if (text.empty()) return {};
  const std::size_t percent = text.find('%');
  const std::size_t after_throttle = std::min(text.find(',', percent), text.size());
  auto tasks =
      parse_array_tasks(fmt::format("{}{}", text.substr(0, percent), text.substr(after_throttle)), max_array_size);
  if (!tasks) refuse_submission("Invalid job array specification");
  if (percent != std::string_view::npos) {
    options.job.array_throttle =
        std::max(0, to_number<int>(text.substr(0, after_throttle).substr(percent + 1)).value_or(0));
  }
  return std::move(*tasks);
}

void check_lengths(const SbatchOptions& options) {
  constexpr std::size_t longest_name = 1'024;
  constexpr std::size_t longest_path = 4'096;
  for (const auto& [spec, value] : options.given) {
    if (!value || value->size() <= longest_name) continue;
    if (is_one_of(spec.name, "account comment constraint job-name licenses partition qos reservation wckey") ||
        (is_one_of(spec.name, "chdir error input output") && value->size() > longest_path))
      refuse_submission("Pathname of a file, directory or other parameter too long");
  }
}

void check_request(const SbatchOptions& options, const CommandContext& context) {
  const Job& job = options.job;
  if (options.quiet && options.verbose) throw CommandError("don't specify both --verbose (-v) and --quiet (-Q)");
  if (job.nice < 0 && context.user.str() != "root") refuse_submission("Invalid --nice value");
  if (options.no_nodes && job.resources.min_nodes == 0) refuse_submission("Node count specification invalid");
  if (job.time_limit != Seconds{} && job.time_min > job.time_limit) {
    refuse_submission("Invalid time-min specification (exceeds job's time or other limits)");
  }
  const SlurmSettings& slurm = context.cluster.slurm;
  // A licence written as name@server is slurmdbd's, and is not in slurm.conf.
  if (!options.licenses.empty() && !slurm.has_licenses && options.licenses.find('@') == std::string::npos) {
    refuse_submission("Invalid license specification");
  }
  if (slurm.largest_tmp_disk && options.tmp_disk > slurm.largest_tmp_disk) {
    refuse_submission("Requested node configuration is not available: no node has that much TmpDisk");
  }
  if (!parse_dependency(job.dependency.str())) refuse_submission("Job dependency problem");
}

}  // namespace

void Submission::append_to(std::vector<Job>& jobs) const {
  if (tasks.empty()) jobs.push_back(job);
  for (const std::int32_t task : tasks) jobs.emplace_back(job).id.task = task;
}

Submission sbatch(const Words& arguments, const CommandContext& context, const ScriptReader& read_script) {
  SbatchOptions options;
  Submission submission;
  try {
    read_options(arguments, context, read_script, options);
    settle_memory(options);
    settle_hint(options);
    settle_nodes_and_tasks(options, context.cluster);
    settle_gpus(options, context.cluster);
    settle_equivalents(options);
    check_lengths(options);
    check_request(options, context);
    submission.tasks = settle_array(options, context.cluster.slurm.max_array_size);
    submission.notes = std::move(options.notes);
    submission.options = std::move(options.given);
  } catch (const CommandError& error) {
    options.job.refusal = Symbol(error.what());
  }
  Job& job = submission.job = options.job;
  if (job.name.empty()) job.name = Symbol("sbatch");
  job.user = context.user;
  job.submit = context.now;
  job.begin = std::max(job.begin, context.now);
  return submission;
}

}  // namespace twinrack
