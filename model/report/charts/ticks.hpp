#pragma once

#include <string>
#include <vector>

#include "model/base/calendar.hpp"

/// Where an axis gets its marks, on a report's page and in the window alike.
namespace twinrack::report {

struct Tick {
  double at = 0;
  std::string label;
};

/// The least of 1, 2, 5, 10, 20... that is no less than `least`.
double round_step(double least);
/// The same in seconds, minutes, hours, days and weeks.
Seconds round_time_step(Seconds least);
/// At most `most` round moments of the calendar.
std::vector<Tick> date_ticks(const Calendar& calendar, Interval range, double most);

}  // namespace twinrack::report
