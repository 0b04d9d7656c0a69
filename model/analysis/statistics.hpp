#pragma once

#include <optional>
#include <vector>

#include "model/base/units.hpp"

namespace twinrack {

/// Of a set of durations. Percentiles interpolate between neighbouring values, as spreadsheets and NumPy do.
struct Statistics {
  Seconds mean, median, p95, max;
};

/// Nothing for an empty set.
std::optional<Statistics> statistics_of(std::vector<Seconds> values);

/// Nothing if `whole` is 0.
inline std::optional<double> fraction(double part, double whole) {
  return whole > 0 ? std::optional(part / whole) : std::nullopt;
}

}  // namespace twinrack
