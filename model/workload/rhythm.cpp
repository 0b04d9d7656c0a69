#include "model/workload/rhythm.hpp"

#include <algorithm>
#include <cmath>

namespace twinrack {
namespace {

constexpr std::array<double, 24> by_hour{4,  3,  2,  2,  2,  2,  3,  5, 10, 15, 18, 18,
                                         14, 15, 18, 18, 17, 14, 10, 8, 8,  8,  7,  5};
constexpr std::array<double, 7> by_day{1.1, 1.1, 1.05, 1.0, 0.95, 0.55, 0.55};

double hours_after_monday(Calendar calendar) {
  const double first_monday = (day * 4).value;  // 1970 began on a Thursday.
  const double since = static_cast<double>(calendar.epoch) - first_monday;
  return (since - std::floor(since / week.value) * week.value) / hour.value;
}

}  // namespace

Rhythm::Rhythm(Calendar calendar, Seconds duration) : first_hour_(hours_after_monday(calendar)), duration_(duration) {
  for (std::size_t i = 0; i < hours_per_week; ++i) totals_[i + 1] = totals_[i] + by_day[i / 24] * by_hour[i % 24];
}

double Rhythm::activity_until(double hours) const {
  const double weeks = std::floor(hours / hours_per_week);
  const double rest = hours - weeks * hours_per_week;
  const auto whole = static_cast<std::size_t>(rest);
  return weeks * totals_.back() + totals_[whole] + (rest - std::floor(rest)) * (totals_[whole + 1] - totals_[whole]);
}

Seconds Rhythm::moment_of(double share) const {
  const double from = activity_until(first_hour_);
  const double activity = from + share * (activity_until(first_hour_ + duration_ / hour) - from);
  const double weeks = std::floor(activity / totals_.back());
  const double rest = activity - weeks * totals_.back();
  const auto* const next = std::upper_bound(totals_.begin() + 1, totals_.end() - 1, rest);
  const double hours =
      weeks * hours_per_week + static_cast<double>(next - 1 - totals_.begin()) + (rest - next[-1]) / (*next - next[-1]);
  return {std::clamp(std::floor((hours - first_hour_) * hour.value), 0.0, std::ceil(duration_.value) - 1)};
}

}  // namespace twinrack
