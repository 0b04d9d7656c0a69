#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/run/run.hpp"

/// The same jobs in two runs. Nothing here is random: one pair of runs gives one answer, with no error bars.
namespace twinrack::study {

/// From best to worst.
enum class Service : std::uint8_t {
  Full,      ///< Its program ended by itself, well or badly.
  CutShort,  ///< It was killed: out of time or memory, preempted for good, cancelled, or with its node.
  None,      ///< Rejected, left pending, or cancelled while it waited.
};

/// What became of a job, over all its attempts. The times mean nothing if it had no service.
struct JobResult {
  AttemptId first = no_attempt, last = no_attempt;
  Service service = Service::None;
  /// Rejected, or eligible and never started. One that its user withdrew or holds is no fault of the cluster.
  bool refused = false;
  bool in_period = false;  ///< Whether the run's statistics count it.
  /// From its first submission to its last start, and the time it then stood suspended. So a start that is taken back
  /// by a requeue does not end the wait.
  Seconds wait;
  Seconds turnaround;  ///< From its first submission to its end.

  bool ran() const { return service != Service::None; }
};

/// In order of submission.
std::vector<JobResult> job_results(const Run& run);

struct JobPair {
  JobResult before, after;
};

struct Pairing {
  std::vector<JobPair> pairs;  ///< In order of submission in the first run.
  std::vector<JobResult> only_before, only_after;
  /// False if most jobs of the smaller run are not in the other, as with another seed or another log.
  bool same_jobs = true;
};

/// Jobs are known by user and name, with their id or their submission: adding a job to a scene renumbers others.
Pairing pair_jobs(const Run& before, const Run& after);

/// A set of jobs in two runs. The waits are means over the jobs of the period that ran in both.
struct Shift {
  std::int64_t jobs = 0;
  Seconds before, after;
  std::int64_t dropped = 0;  ///< Jobs that ran before, and not after.
};

struct GroupShift {
  std::string by;  ///< "partition", "size", "time_limit", "gpu_use", "account" or "user".
  int rank = 0;
  std::string name;
  Shift shift;
};

/// A job has gained or lost if its wait moved by more than this.
inline constexpr Seconds noticeable = minute;

/// What a change did.
struct Change {
  bool same_jobs = true;
  Shift all;
  Seconds p95_before, p95_after, turnaround_before, turnaround_after;
  std::int64_t gained = 0, lost = 0;
  std::int64_t missing = 0;   ///< Of the dropped: those that the second run does not have at all.
  std::int64_t admitted = 0;  ///< Jobs that ran after, and not before, though both runs have them.
  /// Jobs that were killed only after, and only before.
  std::int64_t cut_short = 0, spared = 0;
  /// The CPU time that the cluster is let off by the dropped jobs, less the admitted; and by killing jobs early.
  Seconds work_dropped, work_cut;
  Seconds held_back;  ///< How much later, in all, users who wait for results submit than they did before.
  /// Jobs whose long wait ended only because submissions did: after, and before. Their real wait is unknown.
  std::int64_t starved = 0, relieved = 0;
  std::vector<GroupShift> groups;  ///< In the order that they are shown. A job is classed as it was before.
};

/// Accounts and users are among the groups only `by_owner`.
Change change_between(const Run& before, const Run& after, const Pairing& pairing, bool by_owner = true);

}  // namespace twinrack::study
