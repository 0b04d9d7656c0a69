#include "model/study/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>

namespace twinrack::study {
namespace {

constexpr std::size_t stretch_count = 10;
constexpr std::size_t fewest_in_a_stretch = 20;

double average(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Half the width of the interval. 0 for a single value.
double margin_of(std::span<const double> values) {
  if (values.size() < 2) return 0;
  const auto count = static_cast<double>(values.size());
  const double mean = average(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return boost::math::quantile(boost::math::students_t(count - 1), 0.975) * std::sqrt(squares / (count - 1) / count);
}

Estimate around(double value, double margin) { return {value, value - margin, value + margin}; }

}  // namespace

Estimate Estimate::within(double least, double most) const {
  if (!low) return *this;
  return {value, std::clamp(*low, least, most), std::clamp(*high, least, most)};
}

Estimate mean_of(std::span<const double> values) {
  return values.size() < 2 ? Estimate{values.front()} : around(average(values), margin_of(values));
}

std::vector<double> stretch_means(std::span<const double> values) {
  if (values.size() < stretch_count * fewest_in_a_stretch) return {};
  std::vector<double> means;
  for (std::size_t i = 0; i < stretch_count; ++i) {
    const std::size_t from = values.size() * i / stretch_count;
    means.push_back(average(values.subspan(from, values.size() * (i + 1) / stretch_count - from)));
  }
  return means;
}

Estimate long_run_mean(std::span<const double> replicas, std::span<const double> stretches) {
  if (stretches.empty()) return mean_of(replicas);
  return around(average(replicas), std::hypot(margin_of(replicas), margin_of(stretches)));
}

Estimate skewed(const Estimate& estimate) {
  if (!estimate.low || estimate.value <= 0) return estimate;
  // Only two or three replicas that disagree reach this, and e to the power of their t would say nothing.
  constexpr double widest = 3;
  const double factor = std::exp(std::min((*estimate.high - estimate.value) / estimate.value, widest));
  return {estimate.value, estimate.value / factor, std::max(*estimate.high, estimate.value * factor)};
}

Estimate unpaired_difference(const Estimate& first, const Estimate& second) {
  const double value = second.value - first.value;
  if (!first.low || !second.low) return {value};
  return {value, value - std::hypot(second.value - *second.low, *first.high - first.value),
          value + std::hypot(*second.high - second.value, first.value - *first.low)};
}

std::string_view to_string(Verdict verdict) {
  switch (verdict) {
    case Verdict::Better: return "better";
    case Verdict::Worse: return "worse";
    case Verdict::Unclear: break;
  }
  return "unclear";
}

Verdict verdict_on(const Estimate& change) {
  // The simulation adds up fractions of a second, so the same schedule can differ in its last digits.
  constexpr double rounding = 1e-3;
  if (!change.low) return Verdict::Unclear;
  if (*change.high < -rounding) return Verdict::Better;
  return *change.low > rounding ? Verdict::Worse : Verdict::Unclear;
}

}  // namespace twinrack::study
