#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/base/symbol.hpp"
#include "model/base/units.hpp"
#include "model/workload/resource_request.hpp"

namespace twinrack {

/// "12", an array task "12_3", or a part of a heterogeneous job "12+0".
struct JobId {
  std::int64_t number = 0;
  std::int32_t task = -1;
  char separator = '_';

  bool is_array_task() const { return task >= 0 && separator == '_'; }
  auto operator<=>(const JobId&) const = default;
};

std::string to_string(JobId id);
std::optional<JobId> parse_job_id(std::string_view text);

/// Stored in runs by number: append only.
enum class JobState : std::uint8_t {
  Pending,
  Running,
  Suspended,
  Completed,
  Failed,
  Timeout,
  Cancelled,
  OutOfMemory,
  NodeFail,
  Preempted,
  Requeued,
  Deadline,
  BootFail,
  Rejected,
};
inline constexpr int job_state_count = static_cast<int>(JobState::Rejected) + 1;

/// Slurm's word, such as "NODE_FAIL", or "REJECTED".
std::string_view to_string(JobState state);

enum class Choice : std::uint8_t { SiteDefault, Yes, No };

/// One job or array task: what was asked of Slurm, and what the program does once it runs.
struct Job {
  JobId id;
  /// Account, partition and QOS are empty for the site's default. `partition` may be a list: "cpu,gpu".
  Symbol name, user, account, partition, qos, reservation;
  Symbol dependency;  ///< In sbatch's syntax; see parse_dependency.
  Symbol refusal;     ///< sbatch's error, if sbatch itself refused the request.
  ResourceRequest resources;

  Seconds submit;
  Seconds begin;       ///< Not eligible before this: --begin, or a log's Eligible.
  Seconds time_limit;  ///< 0 for the partition's default; `never` for UNLIMITED.
  Seconds time_min;    ///< 0 if not given.
  int nice = 0;
  int array_throttle = 0;  ///< 0 for none.
  bool held = false;
  Choice requeue = Choice::SiteDefault;
  Choice kill_on_invalid_dependency = Choice::SiteDefault;

  JobState outcome = JobState::Completed;  ///< How it ends if left alone.
  bool on_login_node = false;              ///< Typed at the login node's shell, and not submitted.
  int program = -1;                        ///< An index into Workload::programs; -1 if it simply takes `runtime`.
  Seconds runtime;

  /// What a log adds.
  struct Recorded {
    Seconds start = never;
    Seconds end = never;
    bool is_logged = false;
    /// The log shows the job running for its whole runtime, so it is not killed even if that is past its limit.
    bool may_overrun = false;
    /// Cancelled at `end` without having started. It queues until then but never runs: its runtime is unknown.
    bool cancelled_while_pending = false;
    /// Running when the log's period began. It starts at `start` ahead of the queue, on `nodes` if they are free.
    bool already_running = false;
    Symbol nodes;
  } recorded;

  /// What a snapshot of a real cluster adds. Slurm has accepted the job, so no rule refuses it.
  struct Seen {
    Seconds at = never;  ///< When the simulation takes it over; `never` if it is not from a snapshot.
    Seconds head_start;  ///< How long it had run by then; for a pending job, the age that it had accrued.
    Symbol holdings;     ///< Empty for a pending job; see parse_holdings.
    Symbol blocked;      ///< Slurm's reason, if that keeps it pending for as long as the simulation can tell.
  } seen;
};

/// How long it runs, as far as is known beforehand: for a job that is only described by its work, its time limit, or
/// `never`.
Seconds expected_runtime(const Job& job);

}  // namespace twinrack
