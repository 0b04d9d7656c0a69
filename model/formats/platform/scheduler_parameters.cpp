#include "model/formats/platform/scheduler_parameters.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include <fmt/core.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/formats/platform/slurm_values.hpp"

namespace twinrack {
namespace {

struct CountParameter {
  std::string_view name;
  int SchedulerSettings::*member;
  int least, most;
  bool zero_is_no_limit = false;
};

struct TimeParameter {
  std::string_view name;
  Seconds SchedulerSettings::*member;
  Seconds unit, least, most;
};

struct OtherParameters {
  std::string_view names;
  std::string_view instead;  ///< Empty for those that do not affect scheduling.
};

// The ranges are those that Slurm accepts.
constexpr auto count_parameters = std::to_array<CountParameter>({
    {"default_queue_depth", &SchedulerSettings::default_queue_depth, 0, no_limit},
    {"partition_job_depth", &SchedulerSettings::partition_job_depth, 0, no_limit, true},
    {"bf_max_job_test", &SchedulerSettings::bf_max_job_test, 1, 1'000'000},
    {"bf_max_job_user", &SchedulerSettings::bf_max_job_user, 0, no_limit, true},
    {"bf_max_job_part", &SchedulerSettings::bf_max_job_part, 0, no_limit, true},
    {"bf_max_job_user_part", &SchedulerSettings::bf_max_job_user_part, 0, no_limit, true},
    {"bf_max_job_assoc", &SchedulerSettings::bf_max_job_assoc, 0, no_limit, true},
    {"bf_max_job_start", &SchedulerSettings::bf_max_job_start, 0, 10'000, true},
    {"bf_max_job_array_resv", &SchedulerSettings::bf_max_job_array_resv, 0, 1'000},
});

constexpr Seconds second{1};
constexpr auto time_parameters = std::to_array<TimeParameter>({
    {"sched_interval", &SchedulerSettings::sched_interval, second, {}, day * 365},
    {"bf_interval", &SchedulerSettings::bf_interval, second, second, hour * 3},
    {"bf_window", &SchedulerSettings::bf_window, minute, minute, day * 30},
    {"bf_resolution", &SchedulerSettings::bf_resolution, second, second, hour},
    {"bf_min_age_reserve", &SchedulerSettings::bf_min_age_reserve, second, {}, day * 30},
});

constexpr auto other_parameters = std::to_array<OtherParameters>({
    {"bf_continue bf_max_time bf_yield_interval bf_yield_sleep bf_yield_rpc_cnt build_queue_timeout max_rpc_cnt "
     "max_sched_time",
     "a scheduling pass takes no time, so nothing cuts it short"},
    {"batch_sched_delay defer defer_batch sched_min_interval sched_max_job_start reduce_completing_frag",
     "the main pass runs as by default"},
    {"assoc_limit_stop bf_busy_nodes bf_job_part_count_reserve bf_licenses bf_node_space_size bf_one_resv_per_job "
     "bf_running_job_reserve bf_window_linear bf_topopt_enable bf_topopt_iterations bf_allow_magnetic_slot "
     "correspond_after_task_cnt max_array_tasks max_switch_wait requeue_delay time_min_as_soft_limit",
     "jobs are planned as by default"},
    {"preempt_reorder_count preempt_strict_order preempt_youngest_first", "preemption works as by default"},
    {"allow_zero_lic bb_array_stage_cnt bf_hetjob_immediate bf_hetjob_prio delay_boot disable_job_shrink "
     "disable_hetjob_steps enable_hetjob_steps enable_job_state_cache enable_user_top extra_constraints Ignore_NUMA "
     "ignore_constraint_validation ignore_prefer_validation max_depend_depth max_script_size max_submit_line_size "
     "no_backup_scheduling no_env_cache nohold_on_prolog_fail requeue_setup_env_fail salloc_wait_nodes "
     "sbatch_wait_nodes spec_cores_first step_retry_count step_retry_time whole_hetjob",
     ""},
});

class ParameterReader {
public:
  ParameterReader(SchedulerSettings& settings, Reading& reading) : settings_(settings), reading_(reading) {}

  void read(const Field& source, std::string_view name, std::string_view value) {
    const auto named = [&](const auto& parameter) { return equal_ignoring_case(parameter.name, name); };
    const auto listed = [&](const OtherParameters& others) { return is_one_of(name, others.names); };
    const bool is_on = !is_one_of(value, "no false off 0");

    if (is_one_of(name, "bf_interval") && value == "-1") {
      settings_.backfill = false;
    } else if (is_one_of(name, "sched_interval") && value == "-1") {
      reading_.unmodelled.add("SchedulerParameters", "sched_interval=-1", "the main pass runs as by default");
    } else if (const auto* count = std::ranges::find_if(count_parameters, named); count != count_parameters.end()) {
      read_count(source, *count, value);
    } else if (const auto* time = std::ranges::find_if(time_parameters, named); time != time_parameters.end()) {
      read_time(source, *time, value);
    } else if (is_one_of(name, "bf_min_prio_reserve")) {
      const auto priority = to_number<std::uint32_t>(value);
      if (!priority) refuse(source, name, value, "a whole number");
      settings_.bf_min_prio_reserve = priority.value_or(0);
    } else if (is_one_of(name, "kill_invalid_depend")) {
      settings_.kill_invalid_depend = is_on;
    } else if (is_one_of(name, "pack_serial_at_end")) {
      settings_.pack_serial_at_end = is_on;
    } else if (const auto* other = std::ranges::find_if(other_parameters, listed); other != other_parameters.end()) {
      if (is_on && !other->instead.empty()) reading_.unmodelled.add("SchedulerParameters", name, other->instead);
    } else {
      reading_.complain(
          source,
          fmt::format("unknown scheduler parameter '{}'; {}", name, suggestion(name, scheduler_parameter_names())),
          "it is ignored");
    }
  }

private:
  void refuse(const Field& source, std::string_view name, std::string_view value, std::string_view expected) {
    reading_.complain(source, fmt::format("{} is '{}', but it should be {}", name, value, expected),
                      "Slurm then uses its default");
  }

  void read_count(const Field& source, const CountParameter& parameter, std::string_view value) {
    const auto count = to_number<int>(value);
    if (!count || *count < parameter.least || *count > parameter.most) {
      refuse(source, parameter.name, value,
             fmt::format("a whole number from {} to {}", parameter.least, parameter.most));
    } else {
      settings_.*parameter.member = *count == 0 && parameter.zero_is_no_limit ? no_limit : *count;
    }
  }

  void read_time(const Field& source, const TimeParameter& parameter, std::string_view value) {
    const auto count = to_number<int>(value);
    const auto time = count ? parameter.unit * *count : parse_duration(value);
    if (!time || *time < parameter.least || *time > parameter.most) {
      refuse(source, parameter.name, value,
             fmt::format("from {} to {} {}", parameter.least / parameter.unit, parameter.most / parameter.unit,
                         parameter.unit == minute ? "minutes" : "seconds"));
    } else {
      settings_.*parameter.member = *time;
    }
  }

  SchedulerSettings& settings_;
  Reading& reading_;
};

}  // namespace

std::span<const std::string_view> scheduler_parameter_names() {
  static const std::vector<std::string_view> names = [] {
    std::vector<std::string_view> all{"bf_min_prio_reserve", "kill_invalid_depend", "pack_serial_at_end"};
    for (const CountParameter& parameter : count_parameters) all.push_back(parameter.name);
    for (const TimeParameter& parameter : time_parameters) all.push_back(parameter.name);
    for (const OtherParameters& others : other_parameters) {
      for (const std::string_view name : split(others.names, " ")) all.push_back(name);
    }
    return all;
  }();
  return names;
}

SchedulerSettings read_scheduler_settings(const Field& slurm, Reading& reading) {
  SchedulerSettings settings;
  settings.backfill = slurm_plugin(slurm["SchedulerType"], "sched", {"backfill", "builtin"}).value_or(0) == 0;
  for (const std::string& word : slurm["DependencyParameters"].words()) {
    if (is_one_of(word, "kill_invalid_depend")) settings.kill_invalid_depend = true;
  }

  ParameterReader reader(settings, reading);
  const Field list = slurm["SchedulerParameters"];
  for (const std::string& item : slurm_assignments(list)) {
    const auto [name, value] = split_assignment(item);
    if (!slurm[name]) reader.read(list, name, value);
  }
  for (const std::string_view name : scheduler_parameter_names()) {
    if (slurm.document().find(name) == nullptr) continue;
    if (const Field alone = slurm[name]) reader.read(alone, name, *alone.text());
  }

  // Slurm takes 0 to mean each round of its one-second loop.
  settings.sched_interval = std::max(settings.sched_interval, second);
  if (settings.bf_max_job_assoc != no_limit) settings.bf_max_job_user = no_limit;
  return settings;
}

}  // namespace twinrack
