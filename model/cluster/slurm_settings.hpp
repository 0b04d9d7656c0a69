#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/base/symbol.hpp"
#include "model/base/units.hpp"
#include "model/cluster/tres.hpp"

namespace twinrack {

enum class PreemptMode : std::uint8_t { Off, Cancel, Requeue, Suspend };
enum class PreemptType : std::uint8_t { None, PartitionPriority, Qos };
enum class EnforcePartLimits : std::uint8_t { No, Any, All };
enum class UsageReset : std::uint8_t { None, Daily, Weekly, Monthly, Quarterly, Yearly };

/// DefMemPerCPU and its relatives; 0 where not set.
struct MemoryRules {
  Mebibytes default_per_cpu, default_per_node, default_per_gpu;
  Mebibytes max_per_cpu, max_per_node;
};

/// The Priority... keys.
struct PrioritySettings {
  bool multifactor = true;
  double age_weight = 0, association_weight = 0, fair_share_weight = 0, job_size_weight = 0, partition_weight = 0,
         qos_weight = 0;
  TresWeights tres_weights;
  Seconds max_age = week;
  Seconds decay_half_life = week;  ///< 0 for no decay.
  Seconds calc_period = minute * 5;
  UsageReset usage_reset = UsageReset::None;
  bool favor_small = false;
  bool small_relative_to_time = false;
  bool accrue_always = false;
  bool max_tres = false;
  bool fair_tree = true;  ///< NO_FAIR_TREE gives the classic formula.
  double dampening = 1;   ///< FairShareDampeningFactor, for the classic formula.
  /// The NO_NORMAL_... flags.
  bool raw_association = false, raw_partition = false, raw_qos = false, raw_tres = false;
};

/// SchedulerType and the SchedulerParameters.
struct SchedulerSettings {
  bool backfill = true;
  Seconds sched_interval = minute;
  int default_queue_depth = 100;
  int partition_job_depth = no_limit;
  Seconds bf_interval{30};
  Seconds bf_window = day;
  Seconds bf_resolution = minute;
  int bf_max_job_test = 500;
  int bf_max_job_user = no_limit;
  int bf_max_job_part = no_limit;
  int bf_max_job_user_part = no_limit;
  int bf_max_job_assoc = no_limit;
  int bf_max_job_start = no_limit;
  int bf_max_job_array_resv = 20;
  Seconds bf_min_age_reserve;
  double bf_min_prio_reserve = 0;
  bool kill_invalid_depend = false;
  bool pack_serial_at_end = false;
};

/// What slurm.conf says of scheduling beyond nodes and partitions. The defaults are Slurm's.
struct SlurmSettings {
  SchedulerSettings scheduler;
  PrioritySettings priority;
  bool memory_is_consumable = true;
  /// False under CR_CPU: a job still holds whole cores, but its CPUs, and so its memory, are not rounded up to them.
  bool charges_whole_cores = true;
  bool one_task_per_core = false;   ///< CR_ONE_TASK_PER_CORE
  bool least_loaded_nodes = false;  ///< CR_LLN
  PreemptType preempt_type = PreemptType::None;
  PreemptMode preempt_mode = PreemptMode::Off;
  Seconds preempt_exempt_time;
  EnforcePartLimits enforce_part_limits = EnforcePartLimits::No;
  /// AccountingStorageEnforce, with what each word implies.
  bool enforce_associations = false, enforce_limits = false, enforce_qos = false;
  /// A job must name a QOS that exists, if any is defined, even where `enforce_qos` is off.
  bool refuses_unknown_qos = false;
  bool job_requeue = true;
  Seconds over_time_limit;
  std::vector<Symbol> gres_types;  ///< Those besides gpu that some node has. sbatch refuses any other.
  /// Neither is counted, but sbatch refuses what no state of the cluster has. A platform YAML that is silent has both.
  bool has_licenses = true;
  std::optional<Mebibytes> largest_tmp_disk;
  int max_array_size = 1'001;
  std::int64_t first_job_id = 1;
};

}  // namespace twinrack
