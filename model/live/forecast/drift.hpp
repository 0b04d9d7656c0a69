#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/analysis/statistics.hpp"
#include "model/live/forecast/forecast.hpp"

namespace twinrack::live {

/// How far forecast starts were from the real ones.
struct Drift {
  struct Error {
    std::optional<Statistics> distance;
    std::optional<double> close;  ///< The fraction within two minutes.
    std::int64_t missing = 0;     ///< Forecasts that gave no start, for jobs that then started.
  };
  struct Errors {
    std::int64_t forecasts = 0;
    Error by_habits, by_limits, by_slurm;
  };

  std::int64_t jobs = 0;
  Errors all;
  /// Only the forecasts for which all three gave a start: the fair comparison.
  Errors common;
  std::optional<double> in_range;  ///< The fraction of real starts within the range, give or take a minute.
  std::int64_t open = 0;           ///< Jobs that have forecasts and have not started yet.
};

/// The forecasts made of one cluster, kept until their jobs start and then with the real start.
class Ledger {
public:
  /// In the first bytes of its file.
  static constexpr std::string_view mark = R"("twinrack":"drift")";

  Ledger() = default;
  /// Throws InputError.
  Ledger(std::string_view json, Location where);

  /// Scores the forecasts of the jobs that have started since. Throws InputError for another cluster's observation.
  void settle(const Observation& observation);
  void keep(const Forecast& forecast, Seconds made);

  Drift drift() const;
  std::string json() const;

private:
  /// All are moments since 1970.
  struct Kept {
    JobId id;
    Seconds made;
    Estimate<Seconds> start;
    Seconds by_slurm = never;
    Seconds real = never;
  };

  std::string cluster_;
  Location where_;
  std::map<JobId, std::vector<Kept>> open_;
  std::deque<Kept> scored_;
};

}  // namespace twinrack::live
