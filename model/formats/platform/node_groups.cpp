#include "model/formats/platform/node_groups.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>

#include <fmt/core.h>

#include "model/base/hostlist.hpp"
#include "model/base/text.hpp"
#include "model/formats/platform/hardware_figures.hpp"
#include "model/formats/platform/slurm_values.hpp"

namespace twinrack {
namespace {

/// Slurm counts a node's CPUs in 16 bits.
constexpr int most_cpus = 65'535;
/// A pebibyte, so that the memory of a million nodes is still counted exactly in a double.
constexpr Mebibytes most_memory{std::int64_t{1} << 30};

void read_processors(const Field& field, Layout layout, AllocationUnit unit, NodeGroup& group, Reading& reading) {
  if (!layout.is_consistent()) {
    reading.complain(
        field["cpus"],
        fmt::format(
            "{} CPUs is neither the {} nor the {} of such a node; change the sockets, cores or threads to match",
            layout.cpus, counted(layout.cores(), "core"), counted(layout.threads(), "thread")),
        fmt::format("Slurm then counts {}", layout.threads()));
    layout.cpus = layout.threads();
  }
  // No two jobs share a core, even under CR_CPU: threads are allocated singly only where each is declared as a core.
  const int cores = std::min(layout.cores(), layout.cpus);
  const int reserved = field["reserved_cores"].integer(0, cores - 1).value_or(0);
  group.sockets = layout.sockets;
  group.cores = cores - reserved;
  group.cpus_per_core = layout.cpus / cores;
  if (unit != AllocationUnit::Socket) return;

  // Reserved cores are spread over the sockets.
  const int cores_per_socket = std::max(1, group.cores / layout.sockets);
  group.cores = std::min(group.cores, layout.sockets);
  group.cpus_per_core *= cores_per_socket;
}

/// Slurm is told only the number of CPUs, so it takes each thread for a core. Whose job has the sibling is not
/// followed: a thread always runs as if its siblings were busy.
void allocate_threads(const Field& field, AllocationUnit unit, NodeGroup& group) {
  if (unit == AllocationUnit::Socket) field.fail("CR_Socket allocates whole sockets; remove one of the two");
  if (group.cpus_per_core == 1) return;
  const double share = group.figures.smt_gain / group.cpus_per_core;
  group.figures.core_speed = group.figures.core_speed * share;
  for (auto& kernel : group.figures.kernel_speeds) kernel.second = kernel.second * share;
  group.cores = group.cpus();
  group.cpus_per_core = group.threads_per_core = 1;
}

Mebibytes read_memory(const Field& field, bool is_needed) {
  const Field memory = field["memory"];
  const Mebibytes amount = (is_needed ? memory.required() : memory).memory().value_or(Mebibytes{1});
  if (amount == Mebibytes{} || amount > most_memory) memory.fail_expecting("from 1MB to 1PB");
  return amount;
}

/// `stated` is one node, with what is reserved.
NodeGroup read_group(const Field& field, const SlurmSection& slurm, Reading& reading, Tres& stated) {
  std::vector<std::string_view> keys = split(
      "count names sockets cores_per_socket threads_per_core cores cpus memory gpus features weight on_fabric "
      "reserved_cores reserved_memory other_gres tmp_disk allocate",
      " ");
  keys.insert(keys.end(), node_figure_keys.begin(), node_figure_keys.end());
  field.required().allow_only(keys);
  NodeGroup group{.name = field.key()};
  const Layout layout = read_layout(field);
  read_processors(field, layout, slurm.unit, group, reading);

  const Mebibytes memory = read_memory(field, slurm.settings.memory_is_consumable && !reading.slurm_defaults);
  group.memory = memory - field["reserved_memory"].memory().value_or(Mebibytes{});
  if (group.memory <= Mebibytes{}) {
    reading.complain(field["reserved_memory"], "the reserved memory leaves none for jobs; make it less than the node's",
                     "Slurm then reserves none");
    group.memory = memory;
  }

  group.gpus = read_gpus(field["gpus"]);
  for (const std::string& feature : field["features"].words()) group.features.emplace_back(feature);
  group.weight = static_cast<int>(std::min<std::int64_t>(
      field["weight"].long_integer(0, std::numeric_limits<std::uint32_t>::max()).value_or(1), no_limit));
  group.threads_per_core = layout.threads_per_core;
  group.figures = read_node_figures(field);
  if (field["allocate"].choice({"cores", "threads"}) == 1) allocate_threads(field["allocate"], slurm.unit, group);
  group.on_fabric = field["on_fabric"].boolean().value_or(true);
  for (const std::string& gres : field["other_gres"].words()) {
    reading.unmodelled.add("GRES", gres.substr(0, gres.find(':')), "only GPUs are counted");
  }
  stated = {.cpus = layout.cpus, .memory = memory, .gpus = group.gpu_count()};
  return group;
}

void sort_nodes(const Field& groups, Cluster& cluster) {
  const auto out_of_order = [](const Node& a, const Node& b) { return !node_name_less(a.name, b.name); };
  if (std::ranges::adjacent_find(cluster.nodes, out_of_order) == cluster.nodes.end()) return;
  std::ranges::stable_sort(cluster.nodes, node_name_less, &Node::name);
  const auto twin = std::ranges::adjacent_find(cluster.nodes, {}, &Node::name);
  if (twin == cluster.nodes.end()) return;
  const Field group = groups[cluster.groups[std::next(twin)->group].name];
  throw InputError(group.where(),
                   fmt::format("the node {} is defined twice; give each node one definition", twin->name));
}

}  // namespace

Layout read_layout(const Field& group) {
  const auto count = [&](std::string_view key) { return group[key].integer(1, most_cpus); };
  const auto sockets = count("sockets");
  const auto cores_per_socket = count("cores_per_socket");
  const auto cores = count("cores");
  const auto cpus = count("cpus");

  Layout layout{sockets.value_or(1), cores_per_socket.value_or(1), count("threads_per_core").value_or(1)};
  const std::int64_t threads_per_socket = std::int64_t{layout.cores_per_socket} * layout.threads_per_core;
  if (cores) {
    if (!cores_per_socket) layout.cores_per_socket = *cores / layout.sockets;
    if (cores_per_socket && !sockets) layout.sockets = *cores / layout.cores_per_socket;
    if (std::int64_t{layout.sockets} * layout.cores_per_socket != *cores) {
      group["cores"].fail_expecting("sockets times cores_per_socket, the same number on each socket");
    }
  } else if (cpus && !sockets && *cpus % threads_per_socket == 0) {
    layout.sockets = static_cast<int>(*cpus / threads_per_socket);
  }
  if (std::int64_t{layout.sockets} * layout.cores_per_socket * layout.threads_per_core > most_cpus) {
    group.fail(fmt::format("sockets, cores and threads multiply to more than {}, which is the limit",
                           counted(most_cpus, "CPU")));
  }
  layout.cpus = cpus.value_or(layout.threads());
  return layout;
}

std::vector<GpuGroup> read_gpus(const Field& gpus) {
  std::vector<GpuGroup> groups;
  int total = 0;
  for (const std::string& word : gpus.words()) {
    std::vector<std::string_view> parts = split(word, ":");
    if (parts.size() > 1 && is_one_of(parts.front(), "gpu")) parts.erase(parts.begin());
    const auto count = parts.empty() || parts.size() > 2 ? std::nullopt : to_number<int>(parts.back());
    if (!count || *count < 0 || *count > max_gpus_per_node - total) {
      gpus.fail_expecting(fmt::format("a count such as 4, or types and counts such as a100:8, of at most {} in all",
                                      max_gpus_per_node));
    }
    total += *count;
    const Symbol type(parts.size() == 2 ? parts.front() : "");
    if (const auto same = std::ranges::find(groups, type, &GpuGroup::type); same != groups.end()) {
      same->count += *count;
    } else if (*count > 0) {
      groups.push_back({type, *count});
    }
  }
  return groups;
}

std::string numbered_prefix(std::string_view group_name) {
  const bool ends_in_digit = !group_name.empty() && group_name.back() >= '0' && group_name.back() <= '9';
  return std::string(group_name) + (ends_in_digit ? "-" : "");
}

std::vector<std::string> read_node_names(const Field& group) {
  const auto count = group["count"].integer(0, max_nodes);
  const Field list = group["names"];
  if (!list) {
    const std::string prefix = numbered_prefix(group.key());
    std::vector<std::string> names(count.value_or(1), prefix);
    for (std::size_t i = 0; i < names.size(); ++i) names[i] += std::to_string(i + 1);
    return names;
  }
  std::vector<std::string> names = read_hostlist(list);
  for (const std::string& name : names) check_name(list, name);
  if (count && *count != std::ssize(names)) {
    group["count"].fail(fmt::format("it is {}, but 'names' lists {}; remove one of the two", *count,
                                    counted(std::ssize(names), "node")));
  }
  return names;
}

void check_name(const Field& owner, std::string_view name) {
  constexpr std::size_t longest = 255;
  const auto unfit = [](char c) {
    return (c >= 0 && c <= ' ') || c == '\x7f' || c == ',' || c == '[' || c == ']' || c == '"' || c == '=';
  };
  if (name.empty() || name.size() > longest || std::ranges::any_of(name, unfit)) {
    throw InputError(owner.where(),
                     fmt::format("'{:.80}' cannot be a name; use at most {} characters, without blanks, commas, "
                                 "quotes, '=' or brackets",
                                 name, longest));
  }
}

void read_node_groups(const Field& nodes, const SlurmSection& slurm, Reading& reading, Cluster& cluster,
                      PlatformCounts& counts) {
  for (const Field& field : nodes.entries()) {
    check_name(field, field.key());
    Tres stated;
    NodeGroup group = read_group(field, slurm, reading, stated);
    std::vector<std::string> names = read_node_names(field);
    if (names.empty()) continue;
    if (cluster.nodes.size() + names.size() > max_nodes) {
      field.fail(fmt::format("the cluster has more than {}, which is the limit", counted(max_nodes, "node")));
    }

    const std::int64_t count = std::ssize(names);
    counts.nodes += count;
    counts.cpus += stated.cpus * count;
    counts.gpus += stated.gpus * count;
    counts.memory += stated.memory * count;
    if (counts.cpus > no_limit)
      field.fail(fmt::format("the cluster has more than {}, which is the limit", counted(no_limit, "CPU")));
    if (cluster.nodes.empty()) cluster.nodes.reserve(names.size());
    for (std::string& name : names) cluster.nodes.push_back({std::move(name), static_cast<int>(cluster.groups.size())});
    cluster.groups.push_back(std::move(group));
  }
  sort_nodes(nodes, cluster);
}

}  // namespace twinrack
