#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "model/base/input_error.hpp"
#include "model/cluster/cluster.hpp"
#include "model/workload/job.hpp"

/// What scontrol and scancel can ask of the scheduler.
namespace twinrack {

/// The jobs that match every field that is given.
struct JobFilter {
  std::vector<JobId> ids;  ///< An id without a task matches the whole of an array.
  Symbol user, account, partition, qos, name;
  std::optional<JobState> state;
  std::vector<NodeId> nodes;
};

struct ChangeJobs {
  enum class Verb : std::uint8_t { Cancel, Hold, UserHold, Release, Requeue, RequeueHold, Suspend, Resume, Update };
  Verb verb = Verb::Cancel;
  JobFilter jobs;
  /// For Update.
  std::optional<Seconds> time_limit;
  int time_limit_sign = 0;  ///< TimeLimit+= and -=.
  std::optional<int> nice;
  std::optional<double> priority;
  Symbol new_partition, new_qos;
};

/// Stored in runs by number: append only.
enum class NodeHealth : std::uint8_t { Up, Drained, Down };

struct ChangeNodes {
  std::vector<NodeId> nodes;
  NodeHealth health = NodeHealth::Up;
  Symbol reason;
};

struct ChangePartition {
  Symbol name;
  std::optional<PartitionState> state;
  std::optional<Seconds> max_time;
};

/// An advance reservation of whole nodes.
struct Reservation {
  Symbol name;
  Interval when;
  std::vector<NodeId> nodes;  ///< Ascending.
  std::vector<Symbol> users, accounts;
  bool maintenance = false;
};

struct CreateReservation {
  Reservation reservation;
  int node_count = 0;        ///< If not 0, the scheduler picks this many of the reservation's nodes.
  bool ignore_jobs = false;  ///< Flags=IGNORE_JOBS
  bool overlap = false;      ///< Flags=OVERLAP
  Seconds repeat;            ///< Flags=DAILY or WEEKLY; 0 for once.
};

struct DeleteReservation {
  Symbol name;
};

using Action = std::variant<ChangeJobs, ChangeNodes, ChangePartition, CreateReservation, DeleteReservation>;

struct TimedAction {
  Seconds at;
  Action action;
  Location where;
};

}  // namespace twinrack
