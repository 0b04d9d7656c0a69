#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "model/base/slurm_time.hpp"
#include "model/base/text.hpp"
#include "model/commands/command_values.hpp"
#include "model/commands/queries/job_rows.hpp"
#include "model/commands/queries/node_rows.hpp"

namespace twinrack {
namespace {

constexpr auto sacctmgr_options = std::to_array<OptionSpec>(
    {{"noheader", 'n', Takes::Nothing}, {"parsable", 'p', Takes::Nothing}, {"parsable2", 'P', Takes::Nothing}});
constexpr auto qos_fields = std::to_array<FieldFormat::Field>({{"Name"},
                                                               {"Priority"},
                                                               {"GraceTime"},
                                                               {"Preempt"},
                                                               {"PreemptExemptTime", 19},
                                                               {"PreemptMode", 11},
                                                               {"Flags", 40},
                                                               {"UsageThres"},
                                                               {"UsageFactor", 11},
                                                               {"GrpTRES", 13},
                                                               {"GrpTRESMins", 13},
                                                               {"GrpTRESRunMins", 13},
                                                               {"GrpJobs", 7},
                                                               {"GrpSubmit", 9},
                                                               {"GrpWall", 11},
                                                               {"MaxTRES", 13},
                                                               {"MaxTRESPerNode", 14},
                                                               {"MaxTRESMins", 13},
                                                               {"MaxWall", 11},
                                                               {"MaxTRESPU", 13},
                                                               {"MaxJobsPU", 9},
                                                               {"MaxSubmitPU", 11},
                                                               {"MaxTRESPA", 13},
                                                               {"MaxJobsPA", 9},
                                                               {"MaxSubmitPA", 11},
                                                               {"MinTRES", 13}});

/// The parts that are not as in `unset`.
std::string tres_limit(const Tres& tres, const Tres& unset = unlimited_tres) {
  std::vector<std::string> parts;
  if (tres.cpus != unset.cpus) parts.push_back(fmt::format("cpu={}", tres.cpus));
  if (tres.gpus != unset.gpus) parts.push_back(fmt::format("gres/gpu={}", tres.gpus));
  if (tres.memory != unset.memory) parts.push_back("mem=" + slurm_memory(tres.memory));
  if (tres.nodes != unset.nodes) parts.push_back(fmt::format("node={}", tres.nodes));
  return fmt::to_string(fmt::join(parts, ","));
}

std::array<std::string, qos_fields.size()> qos_cells(const Qos& qos) {
  const auto count = [](int limit) { return limit == no_limit ? "" : std::to_string(limit); };
  std::vector<std::string_view> flags;
  for (const auto& [is_set, name] : {std::pair{qos.deny_on_limit, "DenyOnLimit"},
                                     {qos.no_reserve, "NoReserve"},
                                     {qos.ignores_partition_max_nodes, "PartitionMaxNodes"},
                                     {qos.ignores_partition_min_nodes, "PartitionMinNodes"},
                                     {qos.over_part_qos, "OverPartQOS"},
                                     {qos.ignores_partition_time_limit, "PartitionTimeLimit"}}) {
    if (is_set) flags.emplace_back(name);
  }
  return {qos.name.str(),
          fmt::format("{:.0f}", qos.priority),
          format_slurm_duration(qos.grace_time),
          joined_names(qos.preempts, ""),
          "",
          qos.preempt_mode ? lowered(preempt_word(*qos.preempt_mode)) : "cluster",
          fmt::to_string(fmt::join(flags, ",")),
          "",
          fmt::format("{:.6f}", qos.usage_factor),
          tres_limit(qos.group.tres),
          "",
          "",
          count(qos.group.running_jobs),
          count(qos.group.submitted_jobs),
          "",
          tres_limit(qos.per_job.tres),
          tres_limit(qos.per_job.tres_per_node),
          "",
          qos.per_job.wall == never ? "" : format_slurm_duration(qos.per_job.wall),
          tres_limit(qos.per_user.tres),
          count(qos.per_user.running_jobs),
          count(qos.per_user.submitted_jobs),
          tres_limit(qos.per_account.tres),
          count(qos.per_account.running_jobs),
          count(qos.per_account.submitted_jobs),
          tres_limit(qos.min_tres, {})};
}

}  // namespace

std::string sacctmgr(const Query& query) {
  const QueryOptions options(query, sacctmgr_options);
  const Words& words = options.operands();
  if (words.size() < 2 || !is_one_of(words[0], "show list") || !equal_ignoring_case(words[1], "qos"))
    throw CommandError("sacctmgr: twinrack has only `sacctmgr show qos`; `sshare -a` lists the accounts");
  std::string fields = "all";
  Words names;
  for (const std::string& word : std::span(words).subspan(2)) {
    const std::string value = word.substr(word.find('=') + 1);
    lowered(word).starts_with("format=") ? void(fields = value) : names.push_back(value);
  }
  const FieldFormat format(options, fields, qos_fields);
  std::string text = format.header();
  for (const Qos& qos : query.cluster.accounting.qos) {
    const auto cells = qos_cells(qos);
    if (names.empty() || std::ranges::count(names, qos.name.str()) > 0)
      text += format.line([&](std::size_t field) { return cells.at(field); });
  }
  return text;
}

}  // namespace twinrack
