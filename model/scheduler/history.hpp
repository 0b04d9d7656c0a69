#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/cluster/cluster.hpp"
#include "model/scheduler/action.hpp"
#include "model/scheduler/reason.hpp"
#include "model/workload/job.hpp"

/// What the scheduler decided, and why.
namespace twinrack {

/// An index into History::attempts.
using AttemptId = int;
inline constexpr AttemptId no_attempt = -1;

/// What a job holds on each of `node_count` neighbouring nodes.
struct Share {
  NodeId first_node = 0;
  int node_count = 1;
  int cores = 0;
  int cpus = 0;
  Mebibytes memory;
  std::uint64_t gpus = 0;  ///< One bit for each GPU, in the order of NodeGroup::gpus.
};

/// Stored in runs by number: append only.
enum class StartedBy : std::uint8_t { Nobody, MainPass, Backfill, Log, Login };

/// One try at a job or array task. A requeue ends one attempt and submits the next.
struct Attempt {
  JobId id;
  Symbol name, user, account, partition, qos, reservation;
  /// Slurm's code for why it last waited, or for a rejected job the error. Empty if it never had to wait.
  Symbol reason;
  Seconds submit;
  Seconds eligible = never;
  Seconds start = never;
  Seconds end = never;
  Seconds time_limit = never;
  Seconds recorded_start = never;  ///< From the log, if there is one.
  Seconds recorded_end = never;
  Tres tres;        ///< What it held; if it never started, the least it asked for.
  int request = 0;  ///< An index into History::requests.
  int first_share = 0, share_count = 0;
  std::int16_t number = 1;
  JobState state = JobState::Pending;  ///< How it ended, or where it stood when nothing more could happen.
  StartedBy started_by = StartedBy::Nobody;

  bool started() const { return start != never; }
};

/// From `at` until its next entry, start or end, the attempt waited for this reason.
struct Wait {
  Seconds at;
  AttemptId attempt = no_attempt;
  /// For Priority, the job that headed the queue at `at`; for Dependency, the job waited for.
  AttemptId blocker = no_attempt;
  Reason reason = Reason::None;
  Symbol code;    ///< As squeue prints it: the reason's name, or a limit's such as AssocGrpCpuLimit.
  Symbol detail;  ///< The limit with its value and owner, the dependency, or the reservation's name.
};

/// The weighted parts of a multifactor priority, as sprio shows them.
struct PriorityParts {
  float age = 0, association = 0, fair_share = 0, job_size = 0, partition = 0, qos = 0, tres = 0, nice = 0;
};

/// Taken when an attempt that has to wait joins the queue, and again when it starts.
struct PrioritySample {
  Seconds at;
  AttemptId attempt = no_attempt;
  double priority = 0;
  PriorityParts parts;
};

/// A suspension, or a preemption that ended the attempt (`when.to` is then `never`).
struct Interruption {
  AttemptId attempt = no_attempt;
  AttemptId by = no_attempt;  ///< The preemptor, if it was not an admin.
  Interval when;
  bool suspended = false;  ///< A suspended job keeps its memory and GPUs and gives up its cores.
};

/// What a program spends time on. Stored in runs by number: append only.
enum class Activity : std::uint8_t { Compute, Memory, Network, Storage, Gpu, Scratch, Other };

/// A time for which a job that is described by its work did one thing without a break.
struct Stint {
  Interval when;
  Seconds alone;  ///< What it would have taken on a cluster that ran nothing else.
  AttemptId attempt = no_attempt;
  float busy_cores = 0;
  int busy_gpus = 0;
  Activity activity = Activity::Compute;
  bool shared = false;  ///< Whether it went through something that other jobs use too.
  bool writes = false;  ///< For Storage.
  float bytes = 0;      ///< Through the network, or to or from shared storage.
};

/// One for each started attempt that is described by its work, a kernel or an application class.
struct ProgramRecord {
  AttemptId attempt = no_attempt;
  Symbol name;               ///< The kernel's call, or the class.
  Seconds predicted;         ///< The whole runtime on a cluster that runs nothing else.
  Seconds recorded = never;  ///< For a class: on the baseline hardware.
  Seconds measured = never;  ///< For a kernel in the loop.
  Mebibytes peak_memory;
  Symbol failure;
};

struct Outage {
  NodeId node = 0;
  Interval when;
  NodeHealth health = NodeHealth::Down;
  Symbol reason;
};

struct History {
  std::vector<Attempt> attempts;  ///< The first attempts in the order of the jobs, then later ones as they arose.
  std::vector<ResourceRequest> requests;
  std::vector<Share> shares;
  std::vector<Wait> waits;  ///< In order of time, as are those below.
  std::vector<PrioritySample> priorities;
  std::vector<Interruption> interruptions;
  std::vector<Stint> stints;  ///< Each attempt's are in order of time.
  std::vector<ProgramRecord> programs;
  std::vector<Outage> outages;
  std::vector<Reservation> reservations;
  /// Commands that Slurm would have refused when their time came, with file and line.
  std::vector<std::string> refused_commands;

  /// Ascending by node.
  std::span<const Share> shares_of(const Attempt& attempt) const {
    return std::span(shares).subspan(attempt.first_share, attempt.share_count);
  }
};

}  // namespace twinrack
