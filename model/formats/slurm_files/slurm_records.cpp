#include "model/formats/slurm_files/slurm_records.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "model/base/hostlist.hpp"
#include "model/base/text.hpp"
#include "model/formats/platform/partitions.hpp"
#include "model/formats/platform/slurm_keys.hpp"
#include "model/formats/platform/slurm_values.hpp"

namespace twinrack {
namespace {

void append_item(std::string& list, std::string_view item) {
  if (!list.empty() && !item.empty()) list += ',';
  list += item;
}

struct NodeSets {
  std::map<std::string, std::string> lists;  ///< Each set's host list.
  std::size_t bytes_used = 0;

  /// A short file can name a long list many times.
  std::string_view use(std::string_view list, Location where) {
    constexpr std::size_t most_mb = 32;
    bytes_used += list.size();
    if (bytes_used > most_mb << 20U)
      throw InputError(where, fmt::format("written out, the NodeSets are past the limit of {} MB", most_mb));
    return list;
  }
};

NodeSets node_sets_of(const SlurmRecords& records, const Document& groups) {
  NodeSets sets;
  for (const Document& record : records.node_sets) {
    const Field set(record, "NodeSet " + record.key);
    set.allow_only({"Nodes", "Feature"});
    std::string& list = sets.lists[record.key] = set["Nodes"].text().value_or("");
    const auto feature = set["Feature"].text();
    if (!feature) continue;
    for (const Field& group : Field(groups).entries()) {
      const std::vector<std::string> features = group["features"].words();
      if (std::ranges::find(features, *feature) != features.end())
        append_item(list, sets.use(*group["names"].text(), record.where));
    }
  }
  return sets;
}

std::string without_node_sets(const Document& list, NodeSets& sets) {
  if (sets.lists.empty()) return list.scalar;
  std::string result;
  for (const std::string_view pattern : split_hostlist(list.scalar)) {
    const auto set = sets.lists.find(std::string(pattern));
    append_item(result, set == sets.lists.end() ? pattern : sets.use(set->second, list.where));
  }
  return result;
}

Document partition_from(const Document& record, NodeSets& sets, std::vector<std::string>& notes) {
  Document partition = Document::map(record.where);
  partition.add("nodes", Document::of("", record.where));
  for (Document setting : record.children) {
    if (is_one_of(setting.key, "Priority") ||
        (is_one_of(setting.key, "Shared") && record.find("OverSubscribe") != nullptr))
      continue;
    if (is_one_of(setting.key, "Shared")) setting.key = "OverSubscribe";
    if (is_one_of(setting.key, "Nodes")) setting.scalar = without_node_sets(setting, sets);
    if (const auto converted = partition_setting_from_slurm(setting)) {
      partition.set(converted->key, *converted);
    } else {
      std::vector<std::string_view> known = split(
          "AllowAccounts AllowGroups AllowQos Default DefaultTime DefCpuPerGPU DefMemPerCPU DefMemPerGPU "
          "DefMemPerNode DenyAccounts DenyQos ExclusiveUser GraceTime Hidden MaxCPUsPerNode MaxMemPerCPU "
          "MaxMemPerNode MaxNodes MaxTime MinNodes Nodes OverSubscribe PreemptMode PriorityJobFactor PriorityTier "
          "QOS State TRESBillingWeights",
          " ");
      notes.push_back(unknown_key_note(setting, known));
    }
  }
  if (const Document* priority = record.find("Priority")) {
    partition.set("priority_tier", *priority);
    partition.set("priority_job_factor", *priority);
  }
  return partition;
}

std::string down_nodes_of(const SlurmRecords& records) {
  std::string list;
  const auto add_if_down = [&](const Document& record, std::string_view usual_state) {
    const Document* const state = record.find("State");
    const std::vector<std::string_view> words =
        split(state != nullptr ? std::string_view(state->scalar) : usual_state, "+*~#%!$@^-");
    const auto is_down = [](std::string_view word) {
      return is_one_of(word, "DOWN DRAIN DRAINED DRAINING FAIL FAILING FUTURE");
    };
    if (std::ranges::any_of(words, is_down)) append_item(list, record.key);
  };
  for (const Document& record : records.nodes) add_if_down(record, "");
  for (const Document& record : records.down_nodes) add_if_down(record, "DOWN");
  return list;
}

/// Adds `convert(record)` to a section for each record, and refuses a name that comes twice.
template <class Convert>
void add_section(Document& platform, std::string_view section, std::string_view kind,
                 const std::vector<Document>& records, Convert convert) {
  std::set<std::string_view> seen;
  for (const Document& record : records) {
    if (!seen.insert(record.key).second)
      throw InputError(record.where, fmt::format("the {} {} is defined twice; keep one", kind, record.key));
    platform.section(section).add(record.key, convert(record));
  }
}

Document switch_from(const Document& record) {
  Document result = Document::map(record.where);
  if (const Document* nodes = record.find("Nodes")) result.add("nodes", *nodes);
  if (const Document* switches = record.find("Switches")) result.add("switches", *switches);
  return result;
}

/// Fair Tree became the default in 19.05. An old file may be from either side of that, and only the classic formula
/// has a dampening factor.
void choose_fair_share_formula(const std::string& retired_key, Document& slurm, std::vector<std::string>& notes) {
  const Document* const dampening = slurm.find("FairShareDampeningFactor");
  if (retired_key.empty() || dampening == nullptr || dampening->scalar == "1" || slurm.find("PriorityFlags") != nullptr)
    return;
  const Location where = dampening->where;
  slurm.add("PriorityFlags", Document::of("NO_FAIR_TREE", where));
  notes.push_back(located(
      where, fmt::format("fair share is taken as the classic formula, the default before Slurm 19.05: only it uses "
                         "FairShareDampeningFactor, and {} shows an old release; for Fair Tree, add --set "
                         "slurm.PriorityFlags=FAIR_TREE",
                         retired_key)));
}

}  // namespace

std::string unknown_key_note(const Document& setting, std::span<const std::string_view> known) {
  const std::string remedy = suggestion(setting.key, known);
  return located(setting.where,
                 fmt::format("unknown key '{:.80}' is ignored; {}", setting.key, without_choices(remedy)));
}

void add_slurm_setting(SlurmRecords& records, const Document& setting, std::vector<std::string>& notes) {
  if (is_one_of(setting.key,
                "CacheGroups CheckpointType DefaultStoragePort JobCheckpointDir MemLimitEnforce SchedulerPort "
                "SchedulerRootFilter")) {
    records.retired_key = setting.key;
  }
  if (!is_slurm_key(setting.key)) {
    notes.push_back(unknown_key_note(setting, slurm_keys()));
  } else if (setting.scalar.empty()) {
    records.settings.erase(setting.key);
  } else if (affects_scheduling(setting.key) || is_one_of(setting.key, "ClusterName")) {
    records.settings.set(setting.key, setting);
  }
}

Document platform_from(const SlurmRecords& records, Location where, std::vector<std::string>& notes) {
  Document platform = Document::map(where);
  if (const Document* name = records.settings.find("ClusterName")) platform.add("name", *name);
  platform.add("defaults", Document::of("slurm", where));

  const Document groups = node_groups_from(records, notes);
  check_gres_conf(records, groups, notes);
  platform.add("nodes", groups);
  if (const std::string down = down_nodes_of(records); !down.empty()) {
    platform.add("down", Document::of(down, records.down_nodes.empty() ? where : records.down_nodes.front().where));
  }
  NodeSets sets = node_sets_of(records, groups);
  add_section(platform, "partitions", "partition", records.partitions,
              [&](const Document& record) { return partition_from(record, sets, notes); });
  add_section(platform, "switches", "switch", records.switches, switch_from);
  Document& slurm = platform.add("slurm", records.settings);
  slurm.erase("ClusterName");
  choose_fair_share_formula(records.retired_key, slurm, notes);
  return platform;
}

}  // namespace twinrack
