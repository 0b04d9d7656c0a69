#pragma once

#include <cstdint>

#include "model/scheduler/accounts/limits.hpp"
#include "model/scheduler/decision.hpp"
#include "model/scheduler/placement/shape.hpp"

namespace twinrack {

/// Whose a job is, in one partition.
struct Owner {
  Symbol user;
  Directory::Membership member;
  LimitSet limits;
};

/// An eligible job in one of its partitions.
struct Entry {
  /// What outranks priority: a reservation, then the right to preempt by QOS, then PriorityTier.
  std::int32_t precedence = 0;
  std::uint32_t priority = 1;
  Seconds submit;
  JobIndex first_sibling = 0;  ///< The first of a run of identical array tasks; otherwise the job itself.
  std::int16_t choice = 0;     ///< The partition's place in the job's list.
  bool has_no_siblings = false;
  bool priority_is_set = false;  ///< By an admin.
  JobIndex job = 0;
  /// The jobs that a blocked one holds up: those of its partition, or of its reservation.
  int lane = 0;
  const Shape* shape = nullptr;
  const Owner* owner = nullptr;
  Seconds time_limit;
  Seconds duration;        ///< What plans count on: always finite.
  Seconds least_duration;  ///< The same, but for --time-min, which only backfill heeds.
  double fixed_priority = 0;
  Seconds accruing_since;
  int reservation = -1;
  int line = -1;  ///< For the queue to set.
};

/// The order of the queue.
inline bool comes_before(const Entry& a, const Entry& b) {
  if (a.precedence != b.precedence) return a.precedence > b.precedence;
  if (a.priority != b.priority) return a.priority > b.priority;
  if (a.submit != b.submit) return a.submit < b.submit;
  if (a.first_sibling != b.first_sibling) return a.first_sibling < b.first_sibling;
  if (a.choice != b.choice) return a.choice < b.choice;
  return a.has_no_siblings != b.has_no_siblings ? b.has_no_siblings : a.job < b.job;
}

/// Tasks of an array that stand together in the queue. Slurm has one record for them: where one cannot start, none can.
inline bool are_siblings(const Entry& a, const Entry& b) {
  return a.first_sibling == b.first_sibling && !a.has_no_siblings && !b.has_no_siblings && a.choice == b.choice &&
         a.priority == b.priority && a.precedence == b.precedence && a.submit == b.submit;
}

}  // namespace twinrack
