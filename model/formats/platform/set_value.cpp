#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "model/base/hostlist.hpp"
#include "model/base/text.hpp"
#include "model/formats/platform.hpp"
#include "model/formats/platform/accounting_keys.hpp"
#include "model/formats/platform/node_groups.hpp"
#include "model/formats/platform/partitions.hpp"
#include "model/formats/platform/resize.hpp"
#include "model/formats/platform/scheduler_parameters.hpp"
#include "model/formats/platform/slurm_values.hpp"
#include "model/formats/yaml.hpp"

namespace twinrack {
namespace {

/// "a.b.c" as "a.b" and "c".
std::pair<std::string_view, std::string_view> split_last(std::string_view path) {
  const std::size_t dot = path.rfind('.');
  if (dot == std::string_view::npos) return {path, {}};
  return {path.substr(0, dot), path.substr(dot + 1)};
}

[[noreturn]] void refuse_name(const Document& section, std::string_view kind, std::string_view name,
                              std::string_view example, Location where) {
  std::vector<std::string_view> known;
  known.reserve(section.children.size());
  for (const Document& entry : section.children) known.emplace_back(entry.key);
  throw InputError(where, fmt::format("there is no {} '{}'; {} (to add one: --set '{}.{}={}')", kind, name,
                                      suggestion(name, known), section.key, name, example));
}

/// A map changes the figures that it names. Were it to replace the old one, the rest would become assumed ones unseen.
void set_figures(Document& root, std::string_view path, const Document& value) {
  if (value.kind != Document::Kind::Map || value.children.empty()) {
    set_at_path(root, path, value);
    return;
  }
  for (const Document& entry : value.children) set_figures(root, fmt::format("{}.{}", path, entry.key), entry);
}

/// Slurm takes a rule per node over one per CPU, so the rule that was there has to go.
void erase_rival_memory_rule(Document& holder, std::string_view key) {
  constexpr auto rivals =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"defmempercpu", "defmempernode"},
                                                                    {"defmempernode", "defmempercpu"},
                                                                    {"maxmempercpu", "maxmempernode"},
                                                                    {"maxmempernode", "maxmempercpu"}});
  for (const auto& rival : rivals) {
    if (squashed(key) != rival.first) continue;
    std::erase_if(holder.children, [&](const Document& entry) { return squashed(entry.key) == rival.second; });
  }
}

/// A bare count keeps the types that the node had.
std::string with_gpu_types(const Document& group, int count) {
  const std::vector<GpuGroup> old = read_gpus(Field(group, group.key)["gpus"]);
  std::string list;
  for (const GpuGroup& gpus : old) {
    const int kept = &gpus == &old.back() ? count : std::min(count, gpus.count);
    list += fmt::format("{}{}{}{}", list.empty() ? "" : ",", gpus.type.str(), gpus.type.empty() ? "" : ":", kept);
    count -= kept;
  }
  return old.empty() ? std::to_string(count) : list;
}

/// Changes one figure of the processors, and lets the number of CPUs follow.
void set_layout(Document& group, std::string_view key, const Document& value) {
  const auto set_count = [&](std::string_view name, int count) {
    group.set(name, Document::of(std::to_string(count), value.where));
  };
  const Layout old = read_layout(Field(group, "nodes." + group.key));
  const bool counts_cores = old.cpus == old.cores() && old.threads_per_core > 1;
  if (group.find("sockets") == nullptr && group.find("cores_per_socket") == nullptr) {
    set_count("cores", old.cores());
  } else {
    set_count("sockets", old.sockets);
    set_count("cores_per_socket", old.cores_per_socket);
    group.erase("cores");
  }
  group.erase("cpus");
  if (is_one_of(key, "cores cores_per_socket")) group.erase(is_one_of(key, "cores") ? "cores_per_socket" : "cores");
  group.set(key, value);
  if (counts_cores) set_count("cpus", read_layout(Field(group, "nodes." + group.key)).cores());
}

/// A number of CPUs that the processors do not have changes their cores.
void set_cpus(Document& group, const Document& value) {
  const Field field(group, "nodes." + group.key);
  Layout layout = read_layout(field);
  const int cpus_per_core = std::max(1, layout.cpus / layout.cores());
  layout.cpus = Field(value, field.path() + ".cpus").integer(1, no_limit).value_or(layout.threads());
  if (layout.cpus != layout.threads() && layout.cpus != layout.cores() && layout.cpus % cpus_per_core == 0) {
    set_layout(group, "cores", Document::of(std::to_string(layout.cpus / cpus_per_core), value.where));
  }
  group.set("cpus", value);
}

/// The group of that name, or else "NAME_1", "NAME_2"...: the kinds of node that share a prefix in Slurm's files.
std::vector<std::string> groups_called(const Document& nodes, std::string_view name) {
  if (const Document* group = nodes.find(name)) return {group->key};
  std::vector<std::string> family;
  for (const Document& group : nodes.children) {
    const std::string_view key = group.key;
    const std::size_t bar = key.rfind('_');
    if (bar == name.size() && equal_ignoring_case(key.substr(0, bar), name) && to_number<int>(key.substr(bar + 1)))
      family.push_back(group.key);
  }
  return family;
}

void set_group_value(Document& platform, std::string_view name, std::string_view key, const Document& value) {
  Document& nodes = platform.section("nodes");
  const std::vector<std::string> groups = groups_called(nodes, name);
  if (groups.empty()) refuse_name(nodes, "node group", name, "{count: 2, cores: 64, memory: 512GB}", value.where);
  const Field field(value, fmt::format("nodes.{}.{}", name, key));
  if (is_one_of(key, "count")) {
    resize_groups(platform, groups, *field.required().integer(0, max_nodes), value.where);
    return;
  }
  for (const std::string& group_name : groups) {
    Document& group = nodes.section(group_name);
    if (is_one_of(key, "sockets cores cores_per_socket threads_per_core")) {
      set_layout(group, key, value);
    } else if (is_one_of(key, "cpus")) {
      set_cpus(group, value);
    } else if (is_one_of(key, "gpus") && to_number<int>(value.scalar)) {
      group.set(key, Document::of(with_gpu_types(group, *field.integer(0, max_gpus_per_node)), value.where));
    } else {
      if (is_one_of(key, "names")) group.erase("count");
      set_figures(group, key, value);
    }
  }
}

void set_partition_value(Document& platform, std::string_view name, std::string_view key, Document value) {
  Document& partitions = platform.section("partitions");
  if (partitions.find(name) == nullptr && !is_one_of(key, "nodes"))
    refuse_name(partitions, "partition", name, "{nodes: ALL}", value.where);
  value.key = key;
  // Slurm's spelling of a key brings Slurm's units with it.
  if (std::ranges::find(partition_keys(), lowered(key)) == partition_keys().end())
    value = partition_setting_from_slurm(value).value_or(value);
  if (is_one_of(value.key, "default") && Field(value, value.key).boolean() == true) {
    for (Document& other : partitions.children) other.erase("default");
  }
  Document& partition = partitions.section(name);
  if (is_one_of(value.key, "nodes")) partition.erase("exclude");
  erase_rival_memory_rule(partition, key);
  partition.set(value.key, value);
}

void set_qos_value(Document& platform, std::string_view name, std::string_view key, const Document& value) {
  Document& all = platform.section("qos");
  if (all.find(name) == nullptr && !is_one_of(name, "normal"))
    refuse_name(all, "QOS", name, "{Priority: 100}", value.where);
  Document& qos = all.section(name);
  std::erase_if(qos.children, [&](const Document& entry) { return accounting_key(entry.key) == accounting_key(key); });
  qos.add(key, value);
}

void set_slurm_value(Document& slurm, std::string_view key, const Document& value) {
  if (const auto [list, parameter] = split_last(key); is_one_of(list, "SchedulerParameters")) {
    if (parameter.empty()) {
      for (const std::string_view name : scheduler_parameter_names()) slurm.erase(name);
    } else {
      key = parameter;
    }
  }
  // Slurm refuses either of these two without the other.
  if (is_one_of(key, "PreemptType") && is_one_of(value.scalar, "preempt/none none")) slurm.erase("PreemptMode");
  if (is_one_of(key, "PreemptMode") && is_one_of(value.scalar, "OFF")) slurm.erase("PreemptType");
  erase_rival_memory_rule(slurm, key);
  set_at_path(slurm, key, value);
}

/// "NAME.KEY" as its two parts. Either may hold dots, as in "rack.1.power.idle", so the longest known name is taken.
std::pair<std::string_view, std::string_view> split_after_name(const Document& section, std::string_view path) {
  for (auto parts = split_last(path); !parts.second.empty(); parts = split_last(parts.first)) {
    if (!groups_called(section, parts.first).empty()) return {parts.first, path.substr(parts.first.size() + 1)};
  }
  return split_last(path);
}

/// Sets "NAME.KEY" in a section of named maps. "NAME" with a map sets each of its keys, or adds it if it is new.
template <class SetOne>
void set_in_named(Document& platform, std::string_view section, std::string_view path, const Document& value,
                  SetOne set_one) {
  const bool exists = !groups_called(platform.section(section), path).empty();
  const auto [name, key] = split_after_name(platform.section(section), path);
  if (exists && value.kind == Document::Kind::Map) {
    for (const Document& entry : value.children) set_one(platform, path, entry.key, entry);
  } else if (!exists && !key.empty()) {
    set_one(platform, name, key, value);
  } else if (value.kind != Document::Kind::Null) {
    platform.section(section).set(path, value);
  } else if (!exists || section == "nodes") {
    set_one(platform, path, "count", Document::of("0", value.where));
  } else {
    platform.section(section).erase(path);
  }
}

}  // namespace

void set_platform_value(Document& platform, std::string_view key, std::string_view value) {
  const Document parsed = parse_option_value(key, value);
  const std::string section = lowered(key.substr(0, key.find('.')));
  const std::string_view path = key.substr(std::min(section.size() + 1, key.size()));
  if (std::ranges::find(platform_keys, section) == platform_keys.end()) {
    throw InputError(parsed.where, fmt::format("unknown key '{}'; {}", section, suggestion(section, platform_keys)));
  }

  if (is_one_of(section, "defaults login network storage")) {
    set_figures(platform, key, parsed);
    return;
  }
  if (path.empty() || !is_one_of(section, "nodes partitions qos slurm")) {
    set_at_path(platform, key, parsed);
    return;
  }
  const bool has_entries = !Field(platform)[section].entries().empty();
  if (section == "partitions" && !has_entries) platform.set(section, partition_of_all_nodes(parsed.where));
  if (section == "nodes") set_in_named(platform, section, path, parsed, set_group_value);
  if (section == "partitions") set_in_named(platform, section, path, parsed, set_partition_value);
  if (section == "qos") set_in_named(platform, section, path, parsed, set_qos_value);
  if (section == "slurm") set_slurm_value(platform.section(section), path, parsed);
}

}  // namespace twinrack
