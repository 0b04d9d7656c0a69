#include "model/report/charts/ticks.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace twinrack::report {

double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (least <= factor * power * (1 + 1e-9)) return factor * power;
  }
  return 10 * power;
}

Seconds round_time_step(Seconds least) {
  constexpr std::array steps{Seconds{1}, Seconds{5},  Seconds{15}, Seconds{30}, minute,   minute * 2,
                             minute * 5, minute * 15, minute * 30, hour,        hour * 2, hour * 3,
                             hour * 6,   hour * 12,   day,         day * 2,     day * 3};
  const auto* const listed = std::ranges::find_if(steps, [&](Seconds step) { return step >= least; });
  return listed != steps.end() ? *listed : week * std::ceil(least / week);
}

std::vector<Tick> date_ticks(const Calendar& calendar, Interval range, double most) {
  const Seconds step = round_time_step((range.to - range.from) / std::max(1.0, most));
  const char* const pattern = step < minute     ? "%T"
                              : step < day      ? "%a %R"
                              : step < week     ? "%a %d"
                              : step < week * 4 ? "%d %b"
                                                : "%d %b %y";
  const Seconds epoch{static_cast<double>(calendar.epoch)};
  const Seconds first = step * std::ceil((epoch + range.from) / step) - epoch;
  std::vector<Tick> ticks;
  for (int i = 0; i <= most + 1 && first + step * i <= range.to; ++i)
    ticks.push_back({(first + step * i).value, calendar.format(first + step * i, pattern)});
  return ticks;
}

}  // namespace twinrack::report
