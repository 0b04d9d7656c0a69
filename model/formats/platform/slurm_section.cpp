#include "model/formats/platform/slurm_section.hpp"

#include <array>
#include <limits>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "model/base/text.hpp"
#include "model/formats/platform/scheduler_parameters.hpp"
#include "model/formats/platform/slurm_keys.hpp"
#include "model/formats/platform/slurm_values.hpp"

namespace twinrack {
namespace {

/// The field's words in lower case, without "none". Refuses any that is not among the blank-separated `known`.
std::vector<std::string> checked_words(const Field& field, std::string_view known) {
  std::vector<std::string> words;
  for (const std::string& word : field.words()) {
    if (is_one_of(word, "none")) continue;
    if (!is_one_of(word, known))
      field.fail(fmt::format("unknown word '{}'; {}", word, suggestion(word, split(known, " "))));
    words.push_back(lowered(word));
  }
  return words;
}

void read_selection(const Field& slurm, SlurmSection& section, Reading& reading) {
  const Field parameters = slurm["SelectTypeParameters"];
  const std::vector<std::string> words = checked_words(
      parameters,
      "CR_Core CR_Core_Memory CR_CPU CR_CPU_Memory CR_Socket CR_Socket_Memory CR_Memory CR_ONE_TASK_PER_CORE CR_LLN "
      "CR_CORE_DEFAULT_DIST_BLOCK CR_Pack_Nodes OTHER_CONS_RES OTHER_CONS_TRES ENFORCE_BINDING_GRES "
      "ONE_TASK_PER_SHARING_GRES MULTIPLE_SHARING_GRES_PJ LL_SHARED_GRES CR_NO_DIST_TOPO_BLOCK");
  std::string resource;
  bool with_memory = false;
  bool cray_shares_nodes = false;
  for (const std::string& word : words) {
    if (is_one_of(word, "CR_Core CR_Core_Memory CR_CPU CR_CPU_Memory CR_Socket CR_Socket_Memory")) {
      if (!resource.empty()) parameters.fail("it names two of CR_Core, CR_CPU and CR_Socket; keep one");
      resource = word;
    }
    with_memory |= word.ends_with("_memory");
    cray_shares_nodes |= word.starts_with("other_cons");
    section.settings.one_task_per_core |= word == "cr_one_task_per_core";
    section.settings.least_loaded_nodes |= word == "cr_lln";
    if (word.find("_gres") != std::string::npos)
      reading.unmodelled.add("SelectTypeParameters", word, "any core goes with any GPU");
  }

  enum Plugin : std::size_t { Linear, ConsTres, ConsRes, Cray };
  auto plugin = slurm_plugin(slurm["SelectType"], "select", {"linear", "cons_tres", "cons_res", "cray_aries"});
  if (!plugin && reading.slurm_defaults && resource.empty()) {
    reading.notes.emplace_back(
        "SelectType is not set, so jobs get whole nodes (select/linear, the default of Slurm 22.05); "
        "for the default of recent versions, add --set slurm.SelectType=select/cons_tres");
    plugin = Linear;
  }
  if (plugin == Linear || (plugin == Cray && !cray_shares_nodes)) {
    section.unit = AllocationUnit::Node;
    section.settings.memory_is_consumable = with_memory;
    return;
  }
  if (resource.empty() && with_memory) parameters.fail("CR_Memory alone needs select/linear; use CR_Core_Memory");
  section.settings.memory_is_consumable = with_memory || resource.empty();
  section.settings.charges_whole_cores = !resource.starts_with("cr_cpu");
  if (!resource.starts_with("cr_socket")) return;
  section.unit = AllocationUnit::Socket;
  if (std::exchange(section.settings.one_task_per_core, false)) {
    reading.unmodelled.add("CR_ONE_TASK_PER_CORE with CR_Socket", "", "a task takes one thread");
  }
}

void read_priority_flags(const Field& field, PrioritySettings& priority, Reading& reading) {
  for (const std::string& flag : checked_words(
           field,
           "ACCRUE_ALWAYS SMALL_RELATIVE_TO_TIME MAX_TRES FAIR_TREE NO_FAIR_TREE NO_NORMAL_ALL NO_NORMAL_ASSOC "
           "NO_NORMAL_PART NO_NORMAL_QOS NO_NORMAL_TRES CALCULATE_RUNNING DEPTH_OBLIVIOUS INCR_ONLY MAX_TRES_GRES "
           "TICKET_BASED")) {
    priority.accrue_always |= flag == "accrue_always";
    priority.small_relative_to_time |= flag == "small_relative_to_time";
    priority.max_tres |= flag.starts_with("max_tres");
    priority.fair_tree &= !is_one_of(flag, "no_fair_tree depth_oblivious");
    priority.raw_association |= is_one_of(flag, "no_normal_all no_normal_assoc");
    priority.raw_partition |= is_one_of(flag, "no_normal_all no_normal_part");
    priority.raw_qos |= is_one_of(flag, "no_normal_all no_normal_qos");
    priority.raw_tres |= is_one_of(flag, "no_normal_all no_normal_tres");
    if (is_one_of(flag, "depth_oblivious incr_only max_tres_gres ticket_based")) {
      reading.unmodelled.add("PriorityFlags", flag, "the nearest plain formula is used");
    }
  }
}

/// Tells whether any weight is set.
bool read_priority_weights(const Field& slurm, PrioritySettings& priority, Reading& reading) {
  constexpr auto weights = std::to_array<std::pair<std::string_view, double PrioritySettings::*>>({
      {"PriorityWeightAge", &PrioritySettings::age_weight},
      {"PriorityWeightAssoc", &PrioritySettings::association_weight},
      {"PriorityWeightFairshare", &PrioritySettings::fair_share_weight},
      {"PriorityWeightJobSize", &PrioritySettings::job_size_weight},
      {"PriorityWeightPartition", &PrioritySettings::partition_weight},
      {"PriorityWeightQOS", &PrioritySettings::qos_weight},
  });
  bool any = static_cast<bool>(slurm["PriorityWeightTRES"]);
  for (const auto& [key, member] : weights) {
    priority.*member =
        static_cast<double>(slurm[key].long_integer(0, std::numeric_limits<std::uint32_t>::max()).value_or(0));
    any |= priority.*member > 0;
  }
  priority.tres_weights = read_tres_weights(slurm["PriorityWeightTRES"], reading.unmodelled);
  return any;
}

PrioritySettings read_priority(const Field& slurm, Reading& reading) {
  PrioritySettings priority;
  const bool has_weights = read_priority_weights(slurm, priority, reading);
  const auto plugin = slurm_plugin(slurm["PriorityType"], "priority", {"basic", "multifactor"});
  priority.multifactor = plugin ? *plugin == 1 : has_weights || !reading.slurm_defaults;
  if (has_weights && !priority.multifactor) {
    reading.notes.emplace_back(
        "the priority weights have no effect under priority/basic; add --set slurm.PriorityType=priority/multifactor");
  } else if (has_weights && !plugin && reading.slurm_defaults) {
    reading.notes.emplace_back(
        "PriorityType is not set but weights are, so it is taken as priority/multifactor; Slurm 22.05 would ignore the "
        "weights");
  }

  const auto period = [&](std::string_view key, Seconds usual) {
    return in_whole_minutes(slurm_duration(slurm[key], minute).value_or(usual));
  };
  priority.max_age = period("PriorityMaxAge", priority.max_age);
  priority.decay_half_life = period("PriorityDecayHalfLife", priority.decay_half_life);
  if (priority.decay_half_life == never) priority.decay_half_life = {};
  priority.calc_period = period("PriorityCalcPeriod", priority.calc_period);
  if (priority.calc_period < minute || priority.calc_period == never)
    slurm["PriorityCalcPeriod"].fail_expecting("a time of one minute or more");

  const std::size_t reset = slurm["PriorityUsageResetPeriod"]
                                .choice({"NONE", "DAILY", "WEEKLY", "MONTHLY", "QUARTERLY", "YEARLY", "NOW"})
                                .value_or(0);
  // NOW clears usage when Slurm starts, and a run starts with none.
  priority.usage_reset =
      reset > static_cast<std::size_t>(UsageReset::Yearly) ? UsageReset::None : static_cast<UsageReset>(reset);
  priority.favor_small = slurm["PriorityFavorSmall"].boolean().value_or(false);
  priority.dampening = slurm["FairShareDampeningFactor"].integer(1, 65'535).value_or(1);
  read_priority_flags(slurm["PriorityFlags"], priority, reading);
  return priority;
}

void read_preemption(const Field& slurm, SlurmSection& section, Reading& reading) {
  SlurmSettings& settings = section.settings;
  const Field type = slurm["PreemptType"];
  const Field mode = slurm["PreemptMode"];
  const PreemptWords words = slurm_preempt_mode(mode, reading.unmodelled).value_or(PreemptWords{});
  settings.preempt_type =
      static_cast<PreemptType>(slurm_plugin(type, "preempt", {"none", "partition_prio", "qos"}).value_or(0));
  settings.preempt_mode = words.mode;
  section.gang = words.gang;

  if (words.mode == PreemptMode::Suspend && !words.gang)
    mode.fail("Slurm refuses SUSPEND by itself; write SUSPEND,GANG");
  if (settings.preempt_type == PreemptType::None && words.mode != PreemptMode::Off) {
    mode.fail("Slurm refuses this without a PreemptType; set that to preempt/partition_prio or preempt/qos");
  }
  if (settings.preempt_type != PreemptType::None && words.mode == PreemptMode::Off) {
    type.fail("Slurm refuses this while PreemptMode is OFF; set that to CANCEL, REQUEUE or SUSPEND,GANG");
  }
  const Seconds exempt = slurm_duration(slurm["PreemptExemptTime"], minute).value_or(never);
  settings.preempt_exempt_time = exempt == never ? Seconds{} : exempt;
}

void read_enforcement(const Field& slurm, SlurmSettings& settings, Reading& reading) {
  const Field partition_limits = slurm["EnforcePartLimits"];
  if (is_one_of(partition_limits.text().value_or(reading.slurm_defaults ? "NO" : "ALL"), "ALL")) {
    settings.enforce_part_limits = EnforcePartLimits::All;
  } else if (is_one_of(partition_limits.document().scalar, "ANY YES TRUE UP 1")) {
    settings.enforce_part_limits = EnforcePartLimits::Any;
  } else if (partition_limits && !is_one_of(partition_limits.document().scalar, "NO FALSE DOWN 0")) {
    partition_limits.fail_expecting("one of ALL, ANY or NO");
  }

  const Field enforce = slurm["AccountingStorageEnforce"];
  // Whoever writes a limit into a platform YAML means it to hold, and a mistyped QOS would escape it.
  settings.enforce_limits = settings.refuses_unknown_qos = !enforce && !reading.slurm_defaults;
  for (const std::string& word :
       checked_words(enforce, "associations limits qos safe wckeys all nojobs nosteps 0 1 2")) {
    settings.enforce_associations |= !is_one_of(word, "nojobs nosteps 0");
    settings.enforce_limits |= is_one_of(word, "limits safe all 2");
    settings.enforce_qos |= is_one_of(word, "qos all");
    if (is_one_of(word, "wckeys all"))
      reading.unmodelled.add("AccountingStorageEnforce", "wckeys", "jobs need no wckey");
  }
}

void read_memory_rules(const Field& slurm, SlurmSection& section) {
  const auto memory = [&](std::string_view key) { return slurm_memory(slurm[key]).value_or(Mebibytes{}); };
  MemoryRules& rules = section.memory;
  rules.default_per_node = memory("DefMemPerNode");
  rules.max_per_node = memory("MaxMemPerNode");
  if (rules.default_per_node == Mebibytes{}) rules.default_per_cpu = memory("DefMemPerCPU");
  if (rules.max_per_node == Mebibytes{}) rules.max_per_cpu = memory("MaxMemPerCPU");
  rules.default_per_gpu = memory("DefMemPerGPU");
  section.states_default_memory = slurm["DefMemPerNode"] || slurm["DefMemPerCPU"];
  section.default_cpus_per_gpu = slurm["DefCpuPerGPU"].integer(0, 65'535).value_or(0);
}

void read_topology(const Field& plugin, SlurmSection& section, Reading& reading) {
  enum Plugin : std::size_t { Tree, None, Default, Flat };
  const std::size_t chosen =
      slurm_plugin(plugin, "topology",
                   {"tree", "none", "default", "flat", "3d_torus", "block", "hypercube", "node_rank"})
          .value_or(reading.slurm_defaults ? None : Tree);
  section.uses_switches = chosen == Tree;
  if (chosen > Flat) reading.unmodelled.add("TopologyPlugin", *plugin.text(), "all nodes are equally near");
}

}  // namespace

SlurmSection read_slurm_section(const Field& slurm, Reading& reading) {
  std::vector<std::string_view> known(slurm_keys().begin(), slurm_keys().end());
  known.insert(known.end(), scheduler_parameter_names().begin(), scheduler_parameter_names().end());
  slurm.allow_only(known);

  SlurmSection section;
  SlurmSettings& settings = section.settings;
  settings.scheduler = read_scheduler_settings(slurm, reading);
  settings.priority = read_priority(slurm, reading);
  read_selection(slurm, section, reading);
  read_preemption(slurm, section, reading);
  read_enforcement(slurm, settings, reading);
  read_memory_rules(slurm, section);
  read_topology(slurm["TopologyPlugin"], section, reading);
  settings.job_requeue = slurm["JobRequeue"].boolean().value_or(settings.job_requeue);
  settings.over_time_limit = slurm_duration(slurm["OverTimeLimit"], minute).value_or(Seconds{});
  settings.max_array_size = slurm["MaxArraySize"].integer(0, 4'000'001).value_or(settings.max_array_size);
  settings.first_job_id =
      slurm["FirstJobId"].long_integer(1, std::numeric_limits<std::uint32_t>::max()).value_or(settings.first_job_id);
  note_unmodelled_keys(slurm, reading.unmodelled);
  return section;
}

}  // namespace twinrack
