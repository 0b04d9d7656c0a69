#pragma once

#include <optional>
#include <vector>

#include "model/base/symbol.hpp"
#include "model/base/units.hpp"
#include "model/cluster/slurm_settings.hpp"
#include "model/cluster/tres.hpp"

namespace twinrack {

/// Limits on what a set of jobs may have at once.
struct SharedLimits {
  Tres tres = unlimited_tres;
  int running_jobs = no_limit;
  int submitted_jobs = no_limit;
};

/// Limits on each job by itself.
struct JobLimits {
  Tres tres = unlimited_tres;
  Tres tres_per_node = unlimited_tres;
  Seconds wall = never;
};

struct Qos {
  Symbol name;
  double priority = 0;
  double usage_factor = 1;
  SharedLimits group, per_user, per_account;
  JobLimits per_job;
  Tres min_tres;
  std::vector<Symbol> preempts;
  std::optional<PreemptMode> preempt_mode;  ///< Nothing for the cluster's.
  Seconds grace_time;
  /// Flags.
  bool deny_on_limit = false, over_part_qos = false, no_reserve = false;
  bool ignores_partition_time_limit = false, ignores_partition_max_nodes = false, ignores_partition_min_nodes = false;
};

/// An account, or a user in an account. What Slurm inherits from the parent (Max... limits, QOS, priority) is filled
/// in.
struct Association {
  Symbol account;
  Symbol user;       ///< Empty for the account itself.
  Symbol partition;  ///< Empty for all partitions.
  int parent = -1;   ///< An earlier index; -1 for root.
  double shares = 1;
  bool shares_of_parent = false;  ///< Fairshare=parent
  bool is_default = false;        ///< The user's default account.
  double priority = 0;
  double usage = 0;    ///< sshare's RawUsage, which includes that of the associations below.
  SharedLimits group;  ///< Grp...: over this association and all below it.
  SharedLimits own;    ///< MaxJobs and MaxSubmitJobs.
  JobLimits per_job;
  std::vector<Symbol> qos;  ///< Those it may use; empty for any.
  Symbol default_qos;
};

/// What slurmdbd holds. With no associations, each account and user that a job names gets one share.
struct Accounting {
  std::vector<Association> associations;  ///< Root first.
  std::vector<Qos> qos;
  Symbol default_qos;   ///< For a job whose association names none. Empty for `normal`.
  Symbol salloc_qos;    ///< For an interactive allocation that names none.
  Seconds usage_as_of;  ///< What ran before this is in each `usage` already.
};

}  // namespace twinrack
