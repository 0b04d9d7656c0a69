#pragma once

#include <cstdint>
#include <vector>

#include "model/base/calendar.hpp"

namespace twinrack {

/// Moves what a user did to other weeks of a period, at about the same time of the same weekday. A period under two
/// weeks is moved by days, working days and weekends apart. What is left over at its end stays where it is.
class WeekShift {
public:
  WeekShift(Interval period, Calendar calendar);

  /// The number of the week, or the day, that holds a moment.
  int slot_of(Seconds moment) const;
  /// Where a moment goes, given a random number. One number sends each week to a different one.
  Seconds moved(Seconds moment, std::uint64_t draw) const;

private:
  struct Slot {
    std::size_t kind = 0, rank = 0;  ///< Indices into `kinds_`.
  };

  Interval period_;
  Seconds length_;  ///< Of a slot.
  std::vector<Slot> slots_;
  std::vector<std::vector<int>> kinds_{2};  ///< The slots that can stand in for each other.
};

}  // namespace twinrack
