#include "model/analysis/statistics.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace twinrack {
namespace {

/// The value at `rank`, counted from 0 in ascending order. Leaves the lower values before it and the higher after.
Seconds at_rank(std::span<Seconds> values, double rank) {
  const auto whole = static_cast<std::ptrdiff_t>(rank);
  const auto below = values.begin() + whole;
  std::nth_element(values.begin(), below, values.end());
  const double beyond = rank - static_cast<double>(whole);
  return beyond == 0 ? *below : *below + (*std::min_element(below + 1, values.end()) - *below) * beyond;
}

}  // namespace

std::optional<Statistics> statistics_of(std::vector<Seconds> values) {
  if (values.empty()) return std::nullopt;
  const auto last = static_cast<double>(values.size() - 1);
  Statistics result;
  result.mean = std::accumulate(values.begin(), values.end(), Seconds{}) / (last + 1);
  result.median = at_rank(values, last / 2);
  const std::size_t lower_half = (values.size() - 1) / 2;
  const std::span upper_half = std::span(values).subspan(lower_half);
  result.p95 = at_rank(upper_half, last * 95 / 100 - static_cast<double>(lower_half));
  result.max = std::ranges::max(upper_half);
  return result;
}

}  // namespace twinrack
