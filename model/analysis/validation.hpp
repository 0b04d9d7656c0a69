#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/analysis/period.hpp"
#include "model/analysis/statistics.hpp"
#include "model/run/run.hpp"

/// A replay set against what its log recorded.
namespace twinrack {

/// A job's simulated wait is on target if it is off by no more than the larger of these.
inline constexpr Seconds on_target_time = minute;
inline constexpr double on_target_fraction = 0.1;

/// One set of jobs, as simulated and as recorded.
struct Agreement {
  struct Side {
    std::optional<Statistics> wait;
    std::optional<Statistics> queued;  ///< The part of the wait after the job became eligible.
    /// What these jobs held, as fractions of the whole cluster over the period.
    std::optional<double> cpu_utilisation, gpu_utilisation;
  };

  std::string name;
  std::int64_t jobs = 0;  ///< Those whose waits are compared.
  Side simulated, recorded;
  std::optional<Statistics> job_error;  ///< Of the distance between each job's two waits.
  std::optional<double> on_target;      ///< The fraction of `jobs`.

  /// Simulated over recorded, less 1. Nothing if only the recorded figure is 0.
  std::optional<double> relative_error(Seconds Statistics::*figure) const;
};

/// The jobs, split one way into classes. Empty classes are left out.
struct Breakdown {
  std::string_view by;  ///< "partition", "size", "time_limit" or "gpu_use".
  std::vector<Agreement> classes;
};

/// With Agreement::jobs, these add up to the jobs read.
struct NotCompared {
  std::int64_t left_out = 0;
  std::int64_t no_recorded_start = 0;
  std::int64_t outside_period = 0;  ///< Or already running when the log began.
  std::int64_t not_started = 0;     ///< The log shows a start, but here the job was rejected or never started.

  std::int64_t total() const { return left_out + no_recorded_start + outside_period + not_started; }
};

enum class Trust : std::uint8_t { Unknown, Poor, Rough, Close };
std::string_view to_string(Trust trust);

struct Validation {
  Period period;
  Agreement overall;
  std::vector<Breakdown> breakdowns;
  NotCompared not_compared;
  Trust trust = Trust::Unknown;
  std::string verdict;  ///< How far to trust a forecast, in plain words.
};

/// Whether there is anything to set it against.
bool has_recorded_starts(const Run& run);
Validation validate(const Run& run);

}  // namespace twinrack
