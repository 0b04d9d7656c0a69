#include "model/formats/platform/partitions.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include <fmt/core.h>

#include "model/base/slurm_time.hpp"
#include "model/base/text.hpp"
#include "model/formats/platform/node_groups.hpp"
#include "model/formats/platform/slurm_values.hpp"

namespace twinrack {
namespace {

constexpr std::string_view modelled_partition_keys =
    "nodes exclude default state max_time default_time min_nodes max_nodes max_cpus_per_node def_mem_per_cpu "
    "def_mem_per_node def_mem_per_gpu max_mem_per_cpu max_mem_per_node def_cpu_per_gpu priority_tier "
    "priority_job_factor over_subscribe exclusive_user preempt_mode grace_time qos allow_accounts deny_accounts "
    "allow_qos deny_qos tres_billing_weights routes ";
constexpr std::string_view irrelevant_partition_keys =
    "alloc_nodes cpu_bind disable_root_jobs hidden resume_timeout suspend_timeout";

struct UnmodelledPartitionKey {
  std::string_view key, slurm_name, harmless_values, instead;
};

constexpr auto unmodelled_partition_keys = std::to_array<UnmodelledPartitionKey>({
    {"allow_groups", "AllowGroups", "ALL", "any user may submit"},
    {"root_only", "RootOnly", "NO false 0", "any user may submit"},
    {"alternate", "Alternate", "", "jobs are not passed on to another partition"},
    {"exclusive_topo", "ExclusiveTopo", "NO false 0", "jobs share switches"},
    {"topology", "Topology", "default", "the cluster's topology holds"},
    {"lln", "LLN", "NO false 0", "nodes are chosen as in other partitions"},
    {"max_cpus_per_socket", "MaxCPUsPerSocket", "UNLIMITED INFINITE", "sockets have no limit"},
    {"over_time_limit", "OverTimeLimit", "NONE", "the cluster's holds"},
    {"req_resv", "ReqResv", "NO false 0", "jobs need no reservation"},
    {"select_type_parameters", "SelectTypeParameters", "NONE N/A", "the cluster's hold"},
    {"suspend_time", "SuspendTime", "GLOBAL INFINITE NONE -1", "there is no power saving: nodes are always up"},
    {"power_down_on_idle", "PowerDownOnIdle", "NO false 0", "there is no power saving: nodes are always up"},
});

std::optional<Seconds> time_limit(const Field& field) {
  if (is_unlimited(field)) return never;
  const auto duration = field.duration();
  return duration ? std::optional(in_whole_minutes(*duration)) : std::nullopt;
}

std::vector<Symbol> allowed_names(const Field& field) {
  return is_one_of(field.document().scalar, "ALL") ? std::vector<Symbol>{} : slurm_names(field);
}

/// The most memory that each CPU of every node could have at once.
Mebibytes even_share_of_memory(const Cluster& cluster, const std::vector<NodeId>& nodes) {
  Mebibytes share;
  for (const NodeId node : nodes) {
    const NodeGroup& group = cluster.group_of(node);
    const Mebibytes own = std::max(Mebibytes{1}, group.memory / group.cpus());
    if (share == Mebibytes{} || own < share) share = own;
  }
  return share;
}

/// A rule per node or per CPU replaces both of the cluster's.
MemoryRules read_memory_rules(const Field& field, MemoryRules rules) {
  const auto memory = [&](std::string_view key) {
    return is_unlimited(field[key]) ? Mebibytes{} : field[key].memory().value_or(Mebibytes{});
  };
  const auto replace = [](Mebibytes per_node, Mebibytes per_cpu, Mebibytes& node_rule, Mebibytes& cpu_rule) {
    if (per_node == Mebibytes{} && per_cpu == Mebibytes{}) return;
    node_rule = per_node;
    cpu_rule = per_node == Mebibytes{} ? per_cpu : Mebibytes{};
  };
  replace(memory("def_mem_per_node"), memory("def_mem_per_cpu"), rules.default_per_node, rules.default_per_cpu);
  replace(memory("max_mem_per_node"), memory("max_mem_per_cpu"), rules.max_per_node, rules.max_per_cpu);
  if (field["def_mem_per_gpu"]) rules.default_per_gpu = memory("def_mem_per_gpu");
  return rules;
}

/// Tells whether jobs get whole nodes.
bool read_over_subscribe(const Field& field, const Partition& partition, bool gang, Reading& reading) {
  const std::string text = field.text().value_or("NO");
  const std::vector<std::string_view> parts = split(text, ":");
  const auto jobs = parts.size() == 2 ? to_number<int>(parts.back()) : std::optional(4);
  if (parts.empty() || parts.size() > 2 || !jobs || !is_one_of(parts.front(), "NO EXCLUSIVE YES FORCE")) {
    field.fail_expecting("NO, EXCLUSIVE, YES[:COUNT] or FORCE[:COUNT]");
  }
  if (is_one_of(parts.front(), "YES FORCE") && *jobs > 1) {
    reading.unmodelled.add(
        fmt::format("OverSubscribe={} in partition", text), partition.name.str(),
        gang ? "no two jobs share a core, and there are no gang time slices" : "no two jobs share a core");
  }
  return is_one_of(parts.front(), "EXCLUSIVE");
}

void read_limits(const Field& field, Partition& partition, Reading& reading) {
  partition.max_time = time_limit(field["max_time"]).value_or(never);
  partition.default_time = time_limit(field["default_time"]);
  if (partition.default_time && *partition.default_time > partition.max_time) {
    reading.notes.push_back(
        fmt::format("partition {}: the default time is above the limit, so jobs get the limit", field.key()));
    partition.default_time.reset();
  }
  partition.min_nodes = field["min_nodes"].integer(0, no_limit).value_or(0);
  partition.max_nodes = slurm_limit(field["max_nodes"]).value_or(no_limit);
  partition.max_cpus_per_node = slurm_limit(field["max_cpus_per_node"]).value_or(no_limit);

  const std::string qos = field["qos"].text().value_or("");
  partition.qos = Symbol(lowered(qos));
  partition.allow_accounts = allowed_names(field["allow_accounts"]);
  partition.allow_qos = allowed_names(field["allow_qos"]);
  // Slurm ignores a "deny" list beside an "allow" list.
  if (partition.allow_accounts.empty()) partition.deny_accounts = slurm_names(field["deny_accounts"]);
  if (partition.allow_qos.empty()) partition.deny_qos = slurm_names(field["deny_qos"]);
}

Partition read_partition(const Field& field, const Cluster& cluster, const SlurmSection& slurm, NodeFinder& finder,
                         Reading& reading) {
  constexpr int highest_priority = 65'535;
  check_name(field, field.key());
  field.allow_only(partition_keys());
  field["nodes"].required();

  Partition partition{.name = Symbol(field.key()), .nodes = finder.find_members(field)};
  partition.is_default = field["default"].boolean().value_or(false);
  partition.state = static_cast<PartitionState>(field["state"].choice({"UP", "DOWN", "DRAIN", "INACTIVE"}).value_or(0));
  read_limits(field, partition, reading);

  MemoryRules& memory = partition.memory = read_memory_rules(field, slurm.memory);
  if (!reading.slurm_defaults && !slurm.states_default_memory && slurm.settings.memory_is_consumable &&
      memory.default_per_cpu == Mebibytes{} && memory.default_per_node == Mebibytes{}) {
    memory.default_per_cpu = even_share_of_memory(cluster, partition.nodes);
    if (memory.max_per_cpu > Mebibytes{}) memory.default_per_cpu = std::min(memory.default_per_cpu, memory.max_per_cpu);
  }
  partition.default_cpus_per_gpu = field["def_cpu_per_gpu"].integer(0, 65'535).value_or(slurm.default_cpus_per_gpu);
  partition.priority_tier = field["priority_tier"].integer(0, highest_priority).value_or(1);
  partition.priority_job_factor = field["priority_job_factor"].integer(0, highest_priority).value_or(1);
  partition.whole_nodes = read_over_subscribe(field["over_subscribe"], partition, slurm.gang, reading) ||
                          slurm.unit == AllocationUnit::Node;
  partition.exclusive_user = field["exclusive_user"].boolean().value_or(false);

  const auto preempt = slurm_preempt_mode(field["preempt_mode"], reading.unmodelled);
  if (slurm.settings.preempt_type != PreemptType::None)
    partition.preempt_mode = preempt ? preempt->mode : slurm.settings.preempt_mode;
  partition.grace_time = field["grace_time"].duration().value_or(Seconds{});
  if (const Field weights = field["tres_billing_weights"])
    partition.billing_weights = read_tres_weights(weights, reading.unmodelled);

  for (const UnmodelledPartitionKey& key : unmodelled_partition_keys) {
    const std::vector<std::string> words = field[key.key].words();
    if (words.empty() || is_one_of(words.front(), key.harmless_values)) continue;
    reading.unmodelled.add(fmt::format("{} in partition", key.slurm_name), field.key(), key.instead);
  }
  return partition;
}

std::vector<std::vector<int>> read_routes(const Field& routes, const std::vector<Partition>& all) {
  std::vector<std::vector<int>> sets;
  for (const Field& item : routes.items()) {
    std::vector<int>& set = sets.emplace_back();
    for (const std::string& name : item.words()) {
      const auto found = std::ranges::find(all, Symbol(name), &Partition::name);
      if (found == all.end()) item.fail(fmt::format("there is no partition {}; define it, or take it out", name));
      set.push_back(static_cast<int>(found - all.begin()));
    }
  }
  return sets;
}

}  // namespace

std::span<const std::string_view> partition_keys() {
  static const std::vector<std::string_view> keys = [] {
    std::vector<std::string_view> all = split(modelled_partition_keys, " ");
    for (const UnmodelledPartitionKey& key : unmodelled_partition_keys) all.push_back(key.key);
    for (const std::string_view key : split(irrelevant_partition_keys, " ")) all.push_back(key);
    return all;
  }();
  return keys;
}

std::optional<Document> partition_setting_from_slurm(const Document& setting) {
  const std::string wanted = squashed(setting.key);
  const auto key = std::ranges::find(partition_keys(), wanted, squashed);
  if (key == partition_keys().end()) return std::nullopt;

  const Field field(setting, setting.key);
  Document result = setting;
  result.key = *key;
  if (!field) return result;
  if (is_one_of(*key, "max_time default_time")) result.scalar = format_slurm_duration(*slurm_duration(field, minute));
  if (*key == "grace_time") result.scalar = format_slurm_duration(*slurm_duration(field, Seconds{1}));
  if (key->find("_mem_") != std::string_view::npos) result.scalar = fmt::format("{}MB", slurm_memory(field)->value);
  return result;
}

Document partition_of_all_nodes(Location where) {
  Document partitions = Document::map(where);
  partitions.section("all").add("nodes", Document::of("ALL", where));
  return partitions;
}

std::vector<Partition> read_partitions(const Field& partitions, const Cluster& cluster, const SlurmSection& slurm,
                                       NodeFinder& finder, Reading& reading) {
  constexpr std::size_t most_partitions = 10'000;
  if (partitions.document().children.size() > most_partitions) {
    partitions.fail(fmt::format("there are more than {}, which is the limit", counted(most_partitions, "partition")));
  }
  std::vector<Partition> result;
  for (const Field& field : partitions.entries())
    result.push_back(read_partition(field, cluster, slurm, finder, reading));
  for (auto partition = result.begin(); const Field& field : partitions.entries())
    partition++->routes = read_routes(field["routes"], result);

  // As in Slurm, the last one marked wins.
  bool has_default = false;
  for (auto partition = result.rbegin(); partition != result.rend(); ++partition) {
    if (partition->is_default && std::exchange(has_default, true)) partition->is_default = false;
  }
  if (!has_default && !reading.slurm_defaults && !result.empty()) result.front().is_default = true;
  return result;
}

}  // namespace twinrack
