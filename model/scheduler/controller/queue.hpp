#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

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
  JobIndex job = 0;
  /// The jobs that a blocked one holds up: those of its partition, or of its reservation.
  int lane = 0;
  const Shape* shape = nullptr;
  const Owner* owner = nullptr;
  Seconds time_limit;
  Seconds duration;  ///< What plans count on: always finite.
  double fixed_priority = 0;
  Seconds accruing_since;
  int reservation = -1;
  bool priority_is_set = false;  ///< By an admin.
};

/// The eligible jobs, in the order in which they are considered.
class Queue {
public:
  std::size_t size() const { return entries_.size() - head_; }
  bool empty() const { return size() == 0; }
  const Entry& operator[](std::size_t index) const { return entries_[head_ + index]; }
  std::span<const Entry> entries() const { return std::span(entries_).subspan(head_); }
  int in_lane(int lane) const { return lane < std::ssize(lane_sizes_) ? lane_sizes_[lane] : 0; }

  void insert(const Entry& entry);
  void erase(const Entry& entry);
  /// The first entry after `index` that is not its sibling: where one task of an array cannot start, none can.
  std::size_t past_siblings(std::size_t index) const;

  template <class Predicate>
  void erase_if(Predicate leaves) {
    const auto kept = std::remove_if(begin(), entries_.end(), [&](const Entry& entry) {
      if (!leaves(entry)) return false;
      --lane_sizes_[entry.lane];
      return true;
    });
    entries_.erase(kept, entries_.end());
  }

  /// Sets each entry's priority to `priority_of(entry)`. Tells whether the order changed.
  template <class PriorityOf>
  bool reprioritise(PriorityOf priority_of) {
    std::for_each(begin(), entries_.end(), [&](Entry& entry) { entry.priority = priority_of(entry); });
    return restore_order();
  }

private:
  std::vector<Entry>::iterator begin() { return entries_.begin() + static_cast<std::ptrdiff_t>(head_); }
  bool restore_order();

  std::vector<Entry> entries_;
  std::size_t head_ = 0;  ///< Jobs mostly leave near the front, so the gap is closed from that side.
  std::vector<int> lane_sizes_;
};

}  // namespace twinrack
