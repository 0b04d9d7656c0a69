#include "model/formats/platform/accounting_keys.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "model/base/text.hpp"
#include "model/formats/platform/slurm_values.hpp"

namespace twinrack {
namespace {

constexpr std::string_view common_keys =
    "Priority GrpTRES GrpJobs GrpSubmitJobs GrpCPUs GrpNodes GrpMemory MaxTRESPerJob MaxTRESPerNode MaxCPUsPerJob "
    "MaxNodesPerJob MaxWallDurationPerJob MaxJobs MaxSubmitJobs ";
constexpr std::string_view qos_keys =
    "UsageFactor GraceTime Preempt PreemptMode Flags MinTRESPerJob MinCPUsPerJob MaxTRESPerUser MaxJobsPerUser "
    "MaxSubmitJobsPerUser MaxCPUsPerUser MaxNodesPerUser MaxTRESPerAccount MaxJobsPerAccount MaxSubmitJobsPerAccount ";
constexpr std::string_view association_keys = "Fairshare QOS DefaultQOS RawUsage ";
constexpr std::string_view unmodelled_limits =
    "GrpTRESMins GrpTRESRunMins GrpCPUMins GrpCPURunMins GrpWall GrpJobsAccrue MaxTRESMinsPerJob MaxCPUMinsPerJob "
    "MaxTRESRunMins MaxCPURunMins MaxTRESRunMinsPerUser MaxTRESRunMinsPerAccount MaxJobsAccrue MaxJobsAccruePerUser "
    "MaxJobsAccruePerAccount MinPrioThreshold UsageThreshold LimitFactor PreemptExemptTime ";
constexpr std::string_view irrelevant_qos_keys = "Name ID Description ";
/// These place an association in the tree, or do not affect scheduling.
constexpr std::string_view other_association_keys =
    "Cluster Account User Partition ParentName DefaultAccount ID ParentID LFT RGT Lineage Description Organization "
    "AdminLevel Coordinator Classification WCKeys DefaultWCKey Comment Flags ";

/// From what accounting_key gives to the name that sacctmgr documents.
using KeyTable = std::map<std::string, std::string_view>;

KeyTable make_table(std::initializer_list<std::string_view> lists) {
  KeyTable table;
  for (const std::string_view list : lists) {
    for (const std::string_view name : split(list, " ")) table.emplace(accounting_key(name), name);
  }
  return table;
}

const KeyTable& qos_table() {
  static const KeyTable table = make_table({common_keys, qos_keys, unmodelled_limits, irrelevant_qos_keys});
  return table;
}

const KeyTable& association_table() {
  static const KeyTable table = make_table({common_keys, association_keys, unmodelled_limits, other_association_keys});
  return table;
}

/// The documented name of the setting's key. Empty, with a note or an error, if there is nothing to do for it.
std::string_view modelled_name(const Field& setting, const KeyTable& table, std::string_view kind, Symbol holder,
                               Reading& reading) {
  const auto found = table.find(accounting_key(setting.key()));
  if (found == table.end()) {
    std::vector<std::string_view> known;
    for (const auto& entry : table) known.push_back(entry.second);
    reading.complain(setting, fmt::format("unknown key '{}'; {}", setting.key(), suggestion(setting.key(), known)),
                     "it is ignored");
    return {};
  }
  if (!setting || (setting.is_scalar() && setting.document().scalar.empty())) return {};
  if (!is_one_of(found->second, unmodelled_limits)) return found->second;
  if (!is_unlimited(setting))
    reading.unmodelled.add(fmt::format("{} of {}", found->second, kind), holder.str(), "it does not apply");
  return {};
}

/// `resource` is what follows "Grp" or "Max" in the key, up to any "Per...".
void read_shared_limit(std::string_view resource, const Field& field, SharedLimits& limits, Unmodelled& unmodelled) {
  if (resource == "TRES") read_tres(field, limits.tres, unlimited_tres, unmodelled);
  if (resource == "Jobs") limits.running_jobs = *slurm_limit(field);
  if (resource == "SubmitJobs") limits.submitted_jobs = *slurm_limit(field);
  if (resource == "CPUs") limits.tres.cpus = *slurm_limit(field);
  if (resource == "Nodes") limits.tres.nodes = *slurm_limit(field);
  if (resource == "Memory") limits.tres.memory = is_unlimited(field) ? unlimited_tres.memory : *slurm_memory(field);
}

/// `own` takes MaxJobs and MaxSubmitJobs.
void read_common_limit(std::string_view name, const Field& field, SharedLimits& group, SharedLimits& own,
                       JobLimits& per_job, Unmodelled& unmodelled) {
  if (name.starts_with("Grp")) read_shared_limit(name.substr(3), field, group, unmodelled);
  if (name == "MaxJobs" || name == "MaxSubmitJobs") read_shared_limit(name.substr(3), field, own, unmodelled);
  if (name == "MaxTRESPerJob") read_tres(field, per_job.tres, unlimited_tres, unmodelled);
  if (name == "MaxTRESPerNode") read_tres(field, per_job.tres_per_node, unlimited_tres, unmodelled);
  if (name == "MaxCPUsPerJob") per_job.tres.cpus = *slurm_limit(field);
  if (name == "MaxNodesPerJob") per_job.tres.nodes = *slurm_limit(field);
  if (name == "MaxWallDurationPerJob") per_job.wall = in_whole_minutes(*slurm_duration(field, minute));
}

double read_priority(const Field& field) {
  return is_unlimited(field) ? 0
                             : static_cast<double>(*field.long_integer(0, std::numeric_limits<std::uint32_t>::max()));
}

void read_qos_flags(const Field& field, Qos& qos, Reading& reading) {
  constexpr auto modelled = std::to_array<std::pair<std::string_view, bool Qos::*>>({
      {"DenyOnLimit", &Qos::deny_on_limit},
      {"OverPartQOS", &Qos::over_part_qos},
      {"NoReserve", &Qos::no_reserve},
      {"PartitionTimeLimit", &Qos::ignores_partition_time_limit},
      {"PartitionMaxNodes", &Qos::ignores_partition_max_nodes},
      {"PartitionMinNodes", &Qos::ignores_partition_min_nodes},
  });
  constexpr std::string_view others = "EnforceUsageThreshold NoDecay RequiresReservation UsageFactorSafe Relative";
  for (const std::string& flag : field.words()) {
    const auto* const found =
        std::ranges::find_if(modelled, [&](const auto& entry) { return is_one_of(flag, entry.first); });
    if (found != modelled.end()) {
      qos.*found->second = true;
    } else if (is_one_of(flag, others)) {
      reading.unmodelled.add(fmt::format("the flag {} of QOS", flag), qos.name.str(), "it does not apply");
    } else {
      std::vector<std::string_view> known = split(others, " ");
      for (const auto& entry : modelled) known.push_back(entry.first);
      reading.complain(field, fmt::format("unknown flag '{}'; {}", flag, suggestion(flag, known)), "it is ignored");
    }
  }
}

/// "a,b" replaces the list; "+a,-b" changes it.
void read_qos_list(const Field& field, std::vector<Symbol>& list) {
  bool replaced = false;
  for (const std::string& word : field.words()) {
    const bool is_change = word.starts_with('+') || word.starts_with('-');
    if (!is_change && !std::exchange(replaced, true)) list.clear();
    const Symbol name(lowered(is_change ? word.substr(1) : word));
    std::erase(list, name);
    if (!word.starts_with('-')) list.push_back(name);
  }
}

void read_shares(const Field& field, Association& association) {
  // A dump prints "parent" as this number.
  association.shares_of_parent = is_one_of(field.document().scalar, "parent 2147483647");
  association.shares = association.shares_of_parent || is_unlimited(field) ? 1 : read_priority(field);
}

}  // namespace

std::string accounting_key(std::string_view key) {
  constexpr auto shortenings = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"peruser", "pu"},
      {"peraccount", "pa"},
      {"peracct", "pa"},
      {"perjob", ""},
      {"submitjobs", "submit"},
      {"wallduration", "wall"},
      {"threshold", "thres"},
      {"thresh", "thres"},
      {"default", "def"},
      {"fairshare", "share"},
      {"shares", "share"},
      {"qoslevel", "qos"},
      {"memory", "mem"},
      {"parent", "par"},
      {"acct", "account"},
      {"description", "descr"},
  });
  std::string result = squashed(key);
  for (const auto& [from, to] : shortenings) {
    if (const std::size_t at = result.find(from); at != std::string::npos) result.replace(at, from.size(), to);
  }
  return result;
}

bool is_qos_key(std::string_view key) { return qos_table().contains(accounting_key(key)); }
bool is_association_key(std::string_view key) { return association_table().contains(accounting_key(key)); }

Qos read_qos(std::string_view name, const Field& settings, Reading& reading) {
  Qos qos{.name = Symbol(lowered(name))};
  Unmodelled& unmodelled = reading.unmodelled;
  for (const Field& field : settings.entries()) {
    const std::string_view key = modelled_name(field, qos_table(), "QOS", qos.name, reading);
    read_common_limit(key, field, qos.group, qos.per_user, qos.per_job, unmodelled);
    if (key.ends_with("PerUser") || key.ends_with("PerAccount")) {
      read_shared_limit(key.substr(3, key.find("Per") - 3), field,
                        key.ends_with("User") ? qos.per_user : qos.per_account, unmodelled);
    }
    if (key == "Priority") qos.priority = read_priority(field);
    if (key == "UsageFactor" && !is_unlimited(field)) qos.usage_factor = *field.number(0, 1e9);
    if (key == "GraceTime" && !is_unlimited(field)) qos.grace_time = *slurm_duration(field, Seconds{1});
    if (key == "Preempt") read_qos_list(field, qos.preempts);
    if (key == "Flags") read_qos_flags(field, qos, reading);
    if (key == "MinTRESPerJob") read_tres(field, qos.min_tres, {}, unmodelled);
    if (key == "MinCPUsPerJob" && !is_unlimited(field)) qos.min_tres.cpus = *slurm_limit(field);
    if (key == "PreemptMode") {
      // To slurmdbd, OFF and "cluster" are the same.
      const auto words = slurm_preempt_mode(field, unmodelled);
      if (words && words->mode != PreemptMode::Off) qos.preempt_mode = words->mode;
    }
  }
  return qos;
}

void read_association(const Field& settings, Association& association, Reading& reading) {
  const Symbol holder = association.user.empty() ? association.account : association.user;
  for (const Field& field : settings.entries()) {
    const std::string_view key =
        modelled_name(field, association_table(), association.user.empty() ? "account" : "user", holder, reading);
    read_common_limit(key, field, association.group, association.own, association.per_job, reading.unmodelled);
    if (key == "Priority") association.priority = read_priority(field);
    if (key == "RawUsage") association.usage = *field.number(0, 1e30);
    if (key == "Fairshare") read_shares(field, association);
    if (key == "QOS") read_qos_list(field, association.qos);
    if (key == "DefaultQOS" && !is_unlimited(field)) association.default_qos = Symbol(lowered(*field.text()));
  }
}

}  // namespace twinrack
