#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/commands/command_line.hpp"
#include "model/formats/document.hpp"
#include "model/scheduler/action.hpp"
#include "model/workload/holding.hpp"

/// A real cluster as Slurm's commands showed it. Moments count from 1970 in UTC, so a change of the clocks moves none.
namespace twinrack::live {

/// A job, an array task, or the tasks of an array that have not been started.
struct ObservedJob {
  JobId id;
  std::string array;  ///< As --array takes it; empty if the job is no part of one.
  Symbol name, user, account, partition, qos, reservation;
  JobState state = JobState::Pending;
  Symbol reason;
  std::string dependency;  ///< What is still to be met.
  Words request;           ///< sbatch's options for its resources.
  std::vector<Holding> holdings;
  Seconds submit;
  Seconds begin = never;     ///< If it may not start before then.
  Seconds accruing = never;  ///< Since when its age counts.
  Seconds start = never;
  Seconds estimate = never;  ///< The start that `squeue --start` shows.
  Seconds elapsed;           ///< Without any time suspended.
  Seconds time_limit;        ///< 0 if Slurm leaves it to the partition.
  std::int64_t priority = 0;
  std::int64_t boost = 0;  ///< The part of its priority that the model does not explain.

  bool holds_nodes() const { return state == JobState::Running || state == JobState::Suspended; }
  bool is_over() const { return state != JobState::Pending && !holds_nodes(); }
};

struct ObservedNode {
  NodeHealth health = NodeHealth::Up;
  std::string reason;
  Seconds since = never;  ///< Of the reason.
  Holding in_use;         ///< With the node's name, and by all jobs together.
};

struct ObservedReservation {
  std::string name, nodes;
  Interval when;
  std::vector<Symbol> users, accounts;  ///< Those that are let in by name.
  Words flags;
};

/// The output of a command with --parsable2.
struct Table {
  using Row = std::map<std::string, std::string>;  ///< By the header's word.
  std::vector<Row> rows;
};

/// What could not be read, or is not modelled.
struct Gap {
  std::string what;
  std::string cause;  ///< A command's own words, which may name people and machines.

  std::string text() const { return cause.empty() ? what : what + " (" + cause + ")"; }
};

struct Observation {
  Seconds now;
  Seconds zone;  ///< What the cluster's wall clock is ahead of UTC.
  std::string version;
  Document platform;
  std::vector<std::string> platform_notes;
  Table associations, qos;
  std::vector<ObservedJob> jobs;  ///< Those that are not over.
  std::vector<ObservedJob> past;  ///< Those that ran and are over, in order of start.
  std::vector<ObservedNode> nodes;
  std::vector<ObservedReservation> reservations;
  bool may_hide_jobs = false;  ///< By PrivateData.
  bool lacks_limits = false;   ///< Some of those of associations and QOS could not be read.
  std::vector<Gap> gaps;

  /// For a scene whose time 0 is `origin`.
  Calendar calendar(Seconds origin) const { return {static_cast<std::int64_t>((origin + zone).value)}; }
};

}  // namespace twinrack::live
