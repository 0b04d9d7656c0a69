#pragma once

#include <array>

#include "model/base/calendar.hpp"

namespace twinrack {

/// When people submit: mostly in office hours, and less at weekends. The figures are assumed.
class Rhythm {
public:
  Rhythm(Calendar calendar, Seconds duration);

  /// The whole second by which `share`, from 0 to 1, of the period's work has been submitted.
  Seconds moment_of(double share) const;

private:
  static constexpr int hours_per_week = 168;

  /// The activity from Monday 00:00 until `hours` later.
  double activity_until(double hours) const;

  std::array<double, hours_per_week + 1> totals_{};
  double first_hour_;  ///< Time 0, in hours after Monday 00:00.
  Seconds duration_;
};

}  // namespace twinrack
