#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <tuple>
#include <unordered_map>
#include <vector>

#include <boost/container/deque.hpp>
#include <boost/container_hash/hash.hpp>

#include "model/scheduler/controller/heads_by_shape.hpp"

namespace twinrack {

/// The eligible jobs, in the order in which they are considered.
///
/// Jobs that differ only in when they came stand in one line, whose order no change of priorities can alter. Only the
/// heads of the lines are kept sorted, so a long queue costs as much as the kinds of job in it.
class Queue {
public:
  using PriorityOf = std::function<std::uint32_t(const Entry&)>;
  /// The jobs past this place in a line are "far back".
  static constexpr std::size_t front_of_line = 64;

  explicit Queue(PriorityOf priority_of) : priority_of_(std::move(priority_of)) {}
  /// From now on every job is a line of its own.
  void keep_apart() { forms_lines_ = false; }

  std::size_t size() const { return heads().size() + lines_by_follower_.size(); }
  bool empty() const { return heads().empty(); }
  int in_lane(int lane) const { return lane < std::ssize(lane_sizes_) ? lane_sizes_[lane] : 0; }
  /// The first job of each line, in order.
  std::span<const Entry> heads() const { return std::span(heads_).subspan(gone_); }
  /// All jobs, in order. See also QueueWalk.
  std::vector<Entry> entries() const;
  /// From the first call on they are kept up to date, so `reprioritise` may not be called.
  const HeadsByShape& heads_by_shape();
  bool is_far_back(JobIndex job) const;
  /// The jobs that have ceased to be far back. For the caller to empty.
  std::vector<JobIndex>& come_forward() { return come_forward_; }

  void insert(Entry entry);
  void erase(const Entry& entry);
  /// Erases the entries of those of `jobs` that have left.
  void erase_left(std::span<const JobIndex> jobs, const std::function<bool(JobIndex)>& has_left);
  /// Works out the priorities again. Tells whether the order may have changed.
  bool reprioritise();

private:
  friend class QueueWalk;

  struct Follower {
    JobIndex job = 0;
    JobIndex first_sibling = 0;
    Seconds submit, accruing_since;
  };
  /// Shape, owner and lane, and all else that the jobs of a line have in common.
  using Likeness =
      std::tuple<const Shape*, const Owner*, int, std::int32_t, double, double, double, double, bool, bool>;
  struct Line {
    Likeness likeness;
    Follower last;
    std::uint32_t last_priority = 0;
    boost::container::deque<Follower> followers;
  };

  std::vector<Entry>::iterator first_head() { return heads_.begin() + static_cast<std::ptrdiff_t>(gone_); }
  /// Turns `entry` into that of a later job of its line.
  void turn_into(Entry& entry, const Follower& follower) const;
  /// Tells whether it follows others; if not, it heads a new line.
  bool join_line(Entry& entry);
  /// Puts the first follower in the head's place, if there is one; if not, the line is no more.
  bool move_up(Entry& head);
  /// Whether the jobs of some line stand around those of another whose priorities move differently.
  bool lines_interleave() const;
  void erase_follower(JobIndex job, int line, std::size_t place);

  PriorityOf priority_of_;
  bool forms_lines_ = true;
  std::vector<Entry> heads_;
  std::size_t gone_ = 0;  ///< Jobs mostly leave near the front, so the gap is closed from that side.
  std::optional<HeadsByShape> by_shape_;
  std::vector<Line> lines_;
  std::vector<int> unused_lines_;
  std::unordered_map<Likeness, int, boost::hash<Likeness>> open_lines_;
  std::unordered_multimap<JobIndex, int> lines_by_follower_;
  std::vector<JobIndex> come_forward_;
  std::vector<int> lane_sizes_;
};

}  // namespace twinrack
