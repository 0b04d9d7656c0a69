#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

/// Figures with 95% confidence intervals, from Student's t.
namespace twinrack::study {

struct Estimate {
  double value = 0;
  std::optional<double> low, high;  ///< Both or neither: one replica may give no interval.

  Estimate within(double least, double most) const;
};

/// Of independent values, of which there is at least one.
Estimate mean_of(std::span<const double> values);

/// The means of ten equal stretches of `values`, which are in order of time. Empty if there are too few for that.
std::vector<double> stretch_means(std::span<const double> values);

/// The mean that other jobs like these would give. `replicas` all played the same jobs, so they agree better than one
/// period does with the next; how far the `stretches` of that period differ is added (the method of batch means).
Estimate long_run_mean(std::span<const double> replicas, std::span<const double> stretches);

/// The same interval on a logarithmic scale, for a wait: a period that met no long queue has a low mean and looks
/// steady too, so the truth is more often far above than far below.
Estimate skewed(const Estimate& estimate);

/// The second less the first, for estimates that are independent.
Estimate unpaired_difference(const Estimate& first, const Estimate& second);

enum class Verdict : std::uint8_t { Unclear, Better, Worse };
std::string_view to_string(Verdict verdict);

/// For a change in something of which less is better.
Verdict verdict_on(const Estimate& change);

}  // namespace twinrack::study
