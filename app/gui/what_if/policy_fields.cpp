#include <algorithm>

#include "app/gui/what_if/field_list.hpp"
#include "model/analysis/wording.hpp"
#include "model/formats/yaml.hpp"

namespace twinrack::gui {
namespace {

constexpr FieldList::Number hours_or_no_limit{.unit = " h",
                                              .written = "h",
                                              .most = 1e6,
                                              .step = 12,
                                              .decimals = 1,
                                              .none = "no limit",
                                              .none_written = "unlimited"};
constexpr FieldList::Number count_or_no_limit{.none = "no limit"};

double hours_or_zero(Seconds limit) { return limit == never ? 0 : limit / hour; }
double count_or_zero(std::int64_t limit) { return limit >= no_limit ? 0 : static_cast<double>(limit); }

void add_qos_fields(FieldList& list, const Cluster& cluster, const Qos& qos) {
  const std::string key = "qos." + qos.name.str() + '.';
  list.begin("Limits", qos.name.str());
  const std::size_t first = list.fields.size();
  list.number(key + "MaxJobsPerUser", "Running jobs per user", count_or_zero(qos.per_user.running_jobs),
              count_or_no_limit);
  list.number(key + "MaxWall", "Time limit", hours_or_zero(qos.per_job.wall),
              {.unit = " h", .written = "h", .most = 1e6, .step = 12, .decimals = 1, .none = "no limit"});
  // One setting holds all of a user's TRES.
  const auto tres_setting = [key, memory = qos.per_user.tres.memory](const FormValues& values) {
    std::vector<std::string> parts;
    for (const char* tres : {"cpu", "node", "gres/gpu"}) {
      if (const std::string& most = values.at(key + tres); most != "0")
        parts.push_back(fmt::format("{}={}", tres, most));
    }
    if (memory != unlimited_tres.memory) parts.push_back(fmt::format("mem={}M", memory.value));
    return std::vector{fmt::format("{}MaxTRESPerUser={}", key, fmt::join(parts, ","))};
  };
  list.number(key + "cpu", "CPUs per user", count_or_zero(qos.per_user.tres.cpus), {.step = 64, .none = "no limit"})
      .settings = tres_setting;
  list.number(key + "node", "Nodes per user", count_or_zero(qos.per_user.tres.nodes), count_or_no_limit).settings =
      tres_setting;
  list.number(key + "gres/gpu", "GPUs per user", count_or_zero(qos.per_user.tres.gpus), count_or_no_limit).settings =
      tres_setting;
  if (cluster.slurm.enforce_limits) return;
  for (WhatIfField& field : std::span(list.fields).subspan(first))
    FieldList::needs(field, "slurm.AccountingStorageEnforce=limits");
}

void add_priority_fields(FieldList& list, const PrioritySettings& priority) {
  list.begin("Priority");
  const std::size_t first = list.fields.size();
  constexpr FieldList::Number weight{.most = 4e9, .step = 1'000};
  list.number("slurm.PriorityWeightAge", "Age weight", priority.age_weight, weight);
  list.number("slurm.PriorityWeightFairshare", "Fair-share weight", priority.fair_share_weight, weight);
  list.number("slurm.PriorityWeightJobSize", "Job-size weight", priority.job_size_weight, weight);
  list.number("slurm.PriorityWeightPartition", "Partition weight", priority.partition_weight, weight);
  list.number("slurm.PriorityWeightQOS", "QOS weight", priority.qos_weight, weight);
  list.choice("slurm.PriorityFavorSmall", "Favour small jobs", priority.favor_small ? 1 : 0, {"no", "yes"});
  list.number("slurm.PriorityDecayHalfLife", "Usage half-life", priority.decay_half_life / day,
              {.unit = " d", .written = "d", .least = 0.1, .most = 3'650, .decimals = 1});
  if (priority.multifactor) return;
  for (WhatIfField& field : std::span(list.fields).subspan(first))
    FieldList::needs(field, "slurm.PriorityType=priority/multifactor");
}

}  // namespace

void add_partition_fields(FieldList& list, const Cluster& cluster) {
  for (const Partition& partition :
       std::span(cluster.partitions).first(std::min(most_subjects, cluster.partitions.size()))) {
    const std::string key = "partitions." + partition.name.str() + '.';
    list.begin("Partitions", partition.name.str());
    WhatIfField& nodes = list.add(key + "nodes", "Nodes", WhatIfField::Kind::Text);
    nodes.original = hostlist_of(cluster, partition.nodes);
    nodes.settings = [id = nodes.id](const FormValues& values) {
      return std::vector{id + '=' + to_yaml_line(Document::of(values.at(id)))};
    };
    list.number(key + "max_time", "Time limit", hours_or_zero(partition.max_time), hours_or_no_limit);
    list.number(key + "max_nodes", "Nodes per job", count_or_zero(partition.max_nodes), count_or_no_limit);
    list.number(key + "priority_tier", "Priority tier", partition.priority_tier, {.most = 65'533});
    list.choice(key + "over_subscribe", "Jobs take", partition.whole_nodes ? 1 : 0, {"parts of nodes", "whole nodes"},
                {"'NO'", "EXCLUSIVE"});
  }
}

void add_policy_fields(FieldList& list, const Run& run) {
  const Cluster& cluster = run.cluster;
  std::vector<Qos> all = cluster.accounting.qos;
  if (std::ranges::count(all, Symbol("normal"), &Qos::name) == 0) all.insert(all.begin(), {.name = Symbol("normal")});
  for (const Qos& qos : std::span(all).first(std::min(most_subjects, all.size()))) add_qos_fields(list, cluster, qos);
  add_priority_fields(list, cluster.slurm.priority);

  const SchedulerSettings& scheduler = cluster.slurm.scheduler;
  list.begin("Backfill");
  list.choice("policy", "Policy", static_cast<std::size_t>(run.policy), {policy_names.begin(), policy_names.end()});
  list.choice("slurm.SchedulerType", "Slurm's backfill", scheduler.backfill ? 0 : 1, {"on", "off"},
              {"sched/backfill", "sched/builtin"});
  list.number("slurm.bf_interval", "Runs every", scheduler.bf_interval == never ? 0 : scheduler.bf_interval.value,
              {.unit = " s", .least = 1, .most = 10'800, .step = 10});
  list.number("slurm.bf_window", "Plans ahead", scheduler.bf_window / minute,
              {.unit = " min", .least = 1, .most = 43'200, .step = 720});
  list.number("slurm.bf_resolution", "In steps of", scheduler.bf_resolution.value,
              {.unit = " s", .least = 1, .most = 3'600, .step = 60});
  list.number("slurm.bf_max_job_test", "Jobs tried", scheduler.bf_max_job_test,
              {.least = 1, .most = 1'000'000, .step = 100});
}

}  // namespace twinrack::gui
