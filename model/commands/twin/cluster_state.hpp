#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "model/scheduler/history.hpp"

/// How a cluster stands at one moment of a run that has gone no further, so that nothing here can tell the future.
namespace twinrack {

/// Text that a command wrote.
struct Printed {
  Seconds at;
  std::string text;
  bool is_error = false;
  std::string file;       ///< Where it was redirected to; empty for the terminal or the job's own output file.
  bool replaces = false;  ///< What the file held, as ">" does.
};

/// One srun of a job.
struct StepRecord {
  Symbol name, nodes;
  Interval when;
  int tasks = 1;
  Tres tres;
  Seconds cpu_time;
  Mebibytes peak_memory;
  JobState state = JobState::Running;
  int exit_code = 0;
};

/// An attempt, with all that Slurm's commands show of it. A program on the login node is one too.
struct JobRecord : Attempt {
  ResourceRequest asked;
  std::vector<Share> shares;
  Symbol nodes;  ///< As a host list.
  Symbol dependency;
  Seconds time_min;
  int nice = 0, array_throttle = 0;
  bool may_requeue = true;

  bool is_queued = false;  ///< Pending and eligible, so that it has a priority.
  double priority = 0;
  PriorityParts parts;
  Seconds expected_start = never;  ///< Backfill's plan, or --begin.
  Symbol expected_nodes;

  Seconds elapsed;   ///< So far, without suspensions.
  Seconds cpu_time;  ///< What its threads used, over all its CPUs.
  Mebibytes peak_memory;
  int exit_code = 0;

  /// For a job that was typed: the line, and the file that holds the script.
  Symbol typed, script, comment;
  Symbol output_file, error_file;  ///< Empty if its output goes to the terminal.
  bool is_batch = true;
  std::vector<Printed> printed;
  std::vector<StepRecord> steps;

  bool on_login_node() const { return started_by == StartedBy::Login; }
  bool holds_nodes() const { return !on_login_node() && (state == JobState::Running || state == JobState::Suspended); }
  bool is_over() const { return state > JobState::Suspended; }
};

/// One line of sshare.
struct ShareRecord {
  Symbol account, user;
  int parent = -1;
  double shares = 1;
  bool shares_of_parent = false;
  double usage = 0;  ///< Decayed billing-seconds, with those of all below it.
  double factor = 0;
};

struct PartitionNow {
  PartitionState state = PartitionState::Up;
  Seconds max_time;
};

/// All but the jobs.
struct SiteState {
  Seconds now;
  std::vector<Outage> outages;  ///< Those that last.
  std::vector<Reservation> reservations;
  std::vector<PartitionNow> partitions;  ///< In the cluster's order.
  std::vector<ShareRecord> shares;
  std::vector<std::string> refused_commands;
  Bytes written_home;          ///< By the jobs of the terminal's user.
  std::int64_t unused_id = 1;  ///< Above every id in the scene.
};

class ClusterState : public SiteState {
public:
  std::vector<JobRecord> jobs;  ///< Every attempt so far, rejected ones too.

  /// The latest attempt of a job, or of an array's last task. Null if there is none.
  const JobRecord* find(JobId id) const;
  /// Takes the records that have changed, each at its place among `count` in all.
  void update_jobs(std::size_t count, std::vector<JobRecord> changed, const std::vector<int>& places);
  /// Differs after each update.
  std::uint64_t version() const { return version_; }

private:
  std::map<std::pair<std::int64_t, int>, int> latest_;  ///< By id and task, the place.
  std::uint64_t version_ = 0;
};

}  // namespace twinrack
