#pragma once

#include <cstddef>
#include <vector>

#include "model/base/units.hpp"

namespace twinrack {

/// Finds the intervals that touch a stretch of time, at a cost that grows with how many do. It keeps no position, so
/// a step and a seek in either direction cost the same.
class IntervalIndex {
public:
  struct Entry {
    Interval when;
    int id = 0;
  };

  IntervalIndex() = default;
  /// Empty intervals are dropped.
  explicit IntervalIndex(std::vector<Entry> entries);

  /// The ids of those that contain some moment from `first` to `last` inclusive, in order of beginning, then as given.
  std::vector<int> during(Seconds first, Seconds last) const;
  std::vector<int> at(Seconds moment) const { return during(moment, moment); }

private:
  void collect(std::size_t branch, std::size_t from, std::size_t to, Seconds first, Seconds last,
               std::vector<int>& ids) const;

  std::vector<Entry> entries_;
  /// A binary heap over `entries_`, whose root is 1: the latest end below each branch.
  std::vector<Seconds> latest_end_;
};

}  // namespace twinrack
