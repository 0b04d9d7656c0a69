#include "model/commands/sbatch_gpus.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/sbatch_values.hpp"
#include "model/workload/job_list.hpp"

namespace twinrack {
namespace {

constexpr std::string_view invalid_gres = "Invalid generic resource (gres) specification";

void require(bool holds, std::string_view otherwise) {
  if (!holds) throw CommandError(fmt::format("{}; {}", otherwise, invalid_gres));
}

void require_spec(bool holds, std::string_view otherwise) {
  require(holds, fmt::format("Failed to validate job spec, {}", otherwise));
}

/// 0 where not given.
struct GpuCounts {
  std::int64_t per_job = 0, per_node = 0, per_socket = 0, per_task = 0;
};
using CountsByType = std::map<std::string, GpuCounts>;

/// "2", or "10G" for a resource that is counted in bytes.
std::optional<int> gres_count(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto number = to_number<std::int64_t>(text.substr(0, digits));
  const std::string suffix = lowered(text.substr(digits));
  if (!number) return std::nullopt;
  if (suffix.empty()) return saturated(*number);
  const std::size_t power = std::string_view("kmgtp").find(suffix.front());
  if (power == std::string_view::npos || (suffix.size() > 1 && !is_one_of(suffix.substr(1), "b ib")))
    return std::nullopt;
  return saturated(std::int64_t{saturated(*number)} << std::min<std::size_t>(10 * (power + 1), 31));
}

/// Reads "NAME[:TYPE][:COUNT]".
void read_entry(std::string_view entry, std::int64_t GpuCounts::*field, CountsByType& gpus, SbatchOptions& options,
                const Cluster& cluster) {
  if (entry.starts_with("gres:")) entry.remove_prefix(5);
  const std::vector<std::string_view> parts = split_outside_brackets(entry, ":");
  const int count = parts.size() > 1 ? gres_count(parts.back()).value_or(-1) : -1;
  const std::size_t names = parts.size() - (count >= 0 ? 1 : 0);
  if (names > 2 || parts[names - 1].empty()) throw CommandError(std::string(invalid_gres));
  if (count == 0) return;
  if (parts[0] == "gpu") {
    gpus[std::string(names == 2 ? parts[1] : "")].*field = std::max(count, 1);
    return;
  }
  const std::vector<Symbol>& known = cluster.slurm.gres_types;
  if (std::ranges::find(known, Symbol(parts[0])) == known.end()) throw CommandError(std::string(invalid_gres));
  options.not_modelled(fmt::format("--gres={}", parts[0]));
}

CountsByType read_entries(SbatchOptions& options, const Cluster& cluster) {
  CountsByType gpus;
  const auto read = [&](std::string_view list, std::string_view prefix, std::int64_t GpuCounts::*field) {
    for (const std::string_view entry : split(list, ",")) {
      read_entry(fmt::format("{}{}", prefix, entry), field, gpus, options, cluster);
    }
  };
  read(options.gpus, "gpu:", &GpuCounts::per_job);
  read(options.gpus_per_node, "gpu:", &GpuCounts::per_node);
  if (!equal_ignoring_case(options.gres, "none")) read(options.gres, "", &GpuCounts::per_node);
  read(options.gpus_per_socket, "gpu:", &GpuCounts::per_socket);
  read(options.gpus_per_task, "gpu:", &GpuCounts::per_task);
  return gpus;
}

bool has_gpu_type(const Cluster& cluster, Symbol type) {
  return std::ranges::any_of(cluster.groups, [&](const NodeGroup& group) {
    return std::ranges::find(group.gpus, type, &GpuGroup::type) != group.gpus.end();
  });
}

/// A request holds one type, so several become so many of any type, unless the cluster lacks one of them.
GpuCounts merge_types(const CountsByType& by_type, SbatchOptions& options, const Cluster& cluster) {
  if (by_type.size() > 1 && by_type.contains("")) {
    throw CommandError("Invalid GRES specification (with and without type identification)");
  }
  GpuCounts sum;
  for (const auto& [type, counts] : by_type) {
    sum = {saturated(sum.per_job + counts.per_job), saturated(sum.per_node + counts.per_node),
           saturated(sum.per_socket + counts.per_socket), saturated(sum.per_task + counts.per_task)};
    if (by_type.size() == 1 || !has_gpu_type(cluster, Symbol(type))) options.job.resources.gpu_type = Symbol(type);
  }
  if (by_type.size() > 1) {
    options.notes.emplace_back("several GPU types in one request are not modelled: the job takes GPUs of any type");
  }
  return sum;
}

/// Where both counts are given, their ratio is a count that is either derived or must agree with the one given.
void derive_ratio(std::int64_t whole, std::int64_t part, int& ratio, std::string_view options,
                  std::string_view result) {
  if (whole == 0 || part == 0) return;
  require_spec(whole % part == 0, fmt::format("the first of {} is not a multiple of the second", options));
  require_spec(ratio == 0 || ratio == whole / part, fmt::format("{} do not agree with {}", options, result));
  ratio = saturated(whole / part);
}

void derive_from_tasks_per_gpu(GpuCounts& gpus, const SbatchOptions& options, ResourceRequest& request) {
  const std::int64_t total = std::max(gpus.per_job, gpus.per_node * std::max(request.min_nodes, 1));
  if (total > 0) {
    request.tasks = saturated(std::int64_t{saturated(total)} * options.tasks_per_gpu);
    return;
  }
  require(request.tasks > 0, "--ntasks-per-tres needs either a GRES GPU specification or a node/ntask specification");
  require_spec(request.tasks % options.tasks_per_gpu == 0, "-n/--ntasks has to be a multiple of --ntasks-per-gpu");
  gpus.per_job = request.tasks / options.tasks_per_gpu;
}

void derive_nodes(const GpuCounts& gpus, ResourceRequest& request) {
  int nodes = 0;
  derive_ratio(gpus.per_job, gpus.per_node, nodes, "--gpus and --gpus-per-node", "-N");
  if (nodes > 0) {
    require_spec(nodes >= request.min_nodes && (request.max_nodes == 0 || nodes <= request.max_nodes),
                 "--gpus and --gpus-per-node do not agree with -N");
    request.min_nodes = request.max_nodes = nodes;
  }
  const std::int64_t total = gpus.per_job > 0 ? gpus.per_job : gpus.per_task * request.tasks;
  if (total == 0) return;
  require_spec(total >= request.min_nodes, "--gpus < -N");
  request.max_nodes = std::min(request.max_nodes, saturated(total));
}

void derive_tasks(const GpuCounts& gpus, ResourceRequest& request) {
  if (gpus.per_task == 0) return;
  derive_ratio(gpus.per_job, gpus.per_task, request.tasks, "--gpus and --gpus-per-task", "--ntasks");
  require(request.tasks > 0,
          "Failed to validate job spec. --gpus-per-task used without either --gpus or -n/--ntasks is not allowed.");
  derive_ratio(gpus.per_node, gpus.per_task, request.tasks_per_node, "--gpus-per-node and --gpus-per-task",
               "--ntasks-per-node");
  if (gpus.per_node > gpus.per_task * request.tasks) {
    throw CommandError("Batch job submission failed: Requested node configuration is not available");
  }
  if (request.cpus_per_gpu > 0) request.cpus_per_task = saturated(request.cpus_per_gpu * gpus.per_task);
}

void check_combinations(const SbatchOptions& options) {
  const ResourceRequest& request = options.job.resources;
  if (options.tasks_per_gpu > 0) {
    const std::string_view other = !options.gpus_per_task.empty()     ? "--gpus-per-task"
                                   : !options.gpus_per_socket.empty() ? "--gpus-per-socket"
                                   : request.tasks_per_node > 0       ? "--ntasks-per-node"
                                                                      : "";
    if (!other.empty()) throw CommandError(fmt::format("{} is mutually exclusive with --ntasks-per-gpu", other));
  }
  require(request.cpus_per_gpu == 0 || request.cpus_per_task == 0,
          "--cpus-per-gpu is mutually exclusive with --cpus-per-task");
}

}  // namespace

void settle_gpus(SbatchOptions& options, const Cluster& cluster) {
  check_combinations(options);
  ResourceRequest& request = options.job.resources;
  GpuCounts gpus = merge_types(read_entries(options, cluster), options, cluster);

  if (request.tasks == 0 && request.min_nodes > 0 && request.min_nodes == request.max_nodes) {
    if (options.tasks_per_gpu > 0) request.tasks = saturated(std::int64_t{request.min_nodes} * options.tasks_per_gpu);
    if (gpus.per_task > 0 && request.cpus_per_task == 0) request.tasks = request.min_nodes;
  }
  if (options.tasks_per_gpu > 0) derive_from_tasks_per_gpu(gpus, options, request);
  if (gpus.per_socket > 0) {
    require(options.sockets_per_node > 0, "--gpus-per-socket option requires --sockets-per-node specification");
    derive_ratio(gpus.per_node, gpus.per_socket, options.sockets_per_node, "--gpus-per-node and --gpus-per-socket",
                 "--sockets-per-node");
    // Slurm counts only the sockets that hold some of the job's CPUs: one, for a small job.
    gpus.per_node = std::max(gpus.per_node, gpus.per_socket);
  }
  derive_tasks(gpus, request);
  derive_nodes(gpus, request);
  require(request.memory_per != MemoryPer::Gpu || gpus.per_job + gpus.per_node + gpus.per_task > 0,
          "--mem-per-gpu was given but no GPU was requested");

  request.gpus = saturated(gpus.per_job);
  request.gpus_per_node = saturated_short(gpus.per_node);
  request.gpus_per_task = saturated_short(gpus.per_task);
}

}  // namespace twinrack
