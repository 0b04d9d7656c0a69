#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <queue>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "model/scheduler/accounts/priority.hpp"
#include "model/scheduler/controller/availability.hpp"
#include "model/scheduler/controller/dependencies.hpp"
#include "model/scheduler/controller/queue.hpp"
#include "model/scheduler/controller/routes.hpp"
#include "model/scheduler/controller/running.hpp"
#include "model/scheduler/policy.hpp"

namespace twinrack {

enum class Phase : std::uint8_t { Unsubmitted, Ineligible, Queued, Running, Suspended, Over };

/// Where a job stands now. Its request as submitted stays in its Job.
struct JobStatus {
  const Route* route = nullptr;
  const Owner* owner = nullptr;  ///< In its first partition.
  Seconds time_limit;            ///< 0 for each partition's maximum.
  Seconds begin;
  Seconds accruing_since = never;
  Seconds expected_end;  ///< Its key among the running jobs.
  AttemptId attempt = no_attempt;
  JobIndex first_sibling = 0;
  int last_wait = -1;  ///< An index into History::waits.
  int nice = 0;
  int reservation = -1;
  std::uint32_t set_priority = 0;  ///< By an admin; 0 for none.
  std::uint32_t last_pass = 0;     ///< The main pass that last gave it a reason.
  Phase phase = Phase::Unsubmitted;
  Reason hold = Reason::None;
  Reason reason = Reason::None;
  bool has_array_slot = false;
  bool updated = false;  ///< By scontrol: it may then differ from the other tasks of its array.
};

/// What scontrol can change of a partition, and what is derived from it.
struct PartitionStatus {
  PartitionState state = PartitionState::Up;
  Seconds max_time;
  std::int64_t cpus = 0;
  int running_jobs = 0;
};

/// The state that every policy shares. The files beside this one hold the operations on it.
struct Controller {
  Controller(const Cluster& on, std::span<const Job> workload, Policy under, Calendar calendar, Symbol known_user = {});

  const Cluster& cluster;
  std::span<const Job> jobs;
  Policy policy;
  Seconds now;
  /// How far time 0 is past a whole minute, as in a snapshot. Slurm rounds times by the real clock.
  Seconds past_the_minute;
  Seconds last_activity;  ///< When a job was last submitted, started or ended, or a command was given.
  Seconds last_enqueued;  ///< When a job last became eligible.

  History history;
  std::set<std::string> notes;
  std::vector<Decision> decisions;
  std::function<void(JobIndex, Seconds)> on_end;  ///< See Scheduler::Options.

  Directory directory;
  Priorities priorities;
  Selector selector;
  Routes routes;
  Dependencies dependencies;
  Availability availability;
  Books books;
  Queue queue;
  RunningJobs running;
  std::vector<JobStatus> status;  ///< At least of the jobs that were submitted. They never move.
  std::vector<PartitionStatus> partitions;
  std::vector<int> running_in_qos;
  std::vector<int> preemption_rank;  ///< By QOS: above that of every QOS which it may preempt.
  int exclusive_users_running = 0;

  struct Suspension {
    JobIndex job = 0;
    std::size_t record = 0;  ///< An index into History::interruptions.
    bool by_admin = false;   ///< Its cores are then free in the books; a preempted job's stay its own.
  };
  std::vector<Suspension> suspensions;

  struct Throttle {
    int active = 0;
    std::deque<JobIndex> waiting;
  };
  std::unordered_map<std::int64_t, Throttle> throttles;

  /// Jobs whose eligibility must be looked at again: now, or at a later time.
  std::vector<JobIndex> to_review;
  using Timer = std::pair<double, JobIndex>;
  std::priority_queue<Timer, std::vector<Timer>, std::greater<>> timers;
  /// Queued jobs whose reason may be out of date: all but those that wait for Priority, or far back for a limit.
  std::vector<JobIndex> unsettled;

  /// Jobs that have left the queue, although it still holds entries of theirs.
  std::vector<JobIndex> left_queue;
  Seconds priorities_calculated;
  bool samples_every_start = false;  ///< Also the priority of a job that did not wait, which only a terminal shows.
  bool reordered = false;            ///< By a recalculation of priorities, since the policy last looked.
  std::vector<Entry> arrived;        ///< In the queue, since the policy last looked.
  /// Whether anything else happened since then, and whether it was more than jobs coming and going.
  bool changed = false, disturbed = false;
  /// Starts and ends since the policy last looked, kept for the policies that maintain a plan.
  struct Change {
    AttemptId attempt = no_attempt;
    Seconds expected_end;
    bool started = false;
  };
  std::vector<Change> changes;
  /// The earliest time at which the passage of time alone could alter what a pass has just found.
  Seconds recheck_at = never;

  Attempt& attempt_of(JobIndex job) { return history.attempts[status[job].attempt]; }
  std::span<const Share> shares_of(AttemptId attempt) const { return history.shares_of(history.attempts[attempt]); }
  std::span<const Share> shares_of(const Running& job) const {
    return std::span(history.shares).subspan(job.first_share, job.share_count);
  }
  /// Whether --exclusive=user could keep the entry off a node.
  bool owners_matter(const Entry& entry) const { return entry.shape->exclusive_user || exclusive_users_running > 0; }
  std::uint32_t priority_of(const Entry& entry);
  bool is_live(const Entry& entry) const { return left_queue.empty() || status[entry.job].phase == Phase::Queued; }
  /// Whether anything arrived or changed since the last call.
  bool take_news() {
    const bool any = std::exchange(changed, false) || !arrived.empty();
    arrived.clear();
    return any;
  }
  void recheck_by(Seconds moment) { recheck_at = std::min(recheck_at, moment); }

  /// Records why a job waits from now on.
  void wait(JobIndex job, Reason reason, JobIndex blocker = -1, Symbol detail = {}, Symbol code = {});
  void wait(JobIndex job, const Limit& limit) { wait(job, Reason::Limit, -1, limit.detail, limit.code); }

  /// Gives back to `future` what a running or suspended job holds.
  void release(const Running& job, Books& future) const;
  /// The nodes on which the entry may run `during` a time. The result is the shape's own set, or `scratch`.
  const NodeSet& usable_nodes(const Entry& entry, Interval during, NodeSet& scratch);
};

}  // namespace twinrack
