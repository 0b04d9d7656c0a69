#pragma once

#include <string>

#include "model/base/calendar.hpp"

namespace twinrack::live {

/// A forecast moment on the cluster's clock, with the day unless that is time 0's.
inline std::string clock_text(const Calendar& calendar, Seconds moment) {
  if (moment == never) return "later";
  if (calendar.format(moment, "%F") == calendar.format({}, "%F")) return calendar.format(moment, "%R");
  return calendar.format(moment, moment < day * 6 ? "%a %R" : "%d %b %R");
}

}  // namespace twinrack::live
