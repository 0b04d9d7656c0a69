#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "model/live/reading/observation.hpp"

namespace twinrack::live {

/// What Slurm's backfill takes a job without a limit to last.
inline constexpr Seconds longest_assumed = day * 365;

/// How much of their time limits people's jobs have used.
class Habits {
public:
  /// A job, as far as its runtime can be told from others.
  struct Subject {
    Symbol user, name;
    Seconds time_limit;
    Seconds elapsed;
  };

  Habits() = default;
  /// `past` is in order of start. Jobs that were ended from outside say nothing, and are left out.
  explicit Habits(std::span<const ObservedJob> past);

  std::int64_t jobs() const { return jobs_; }
  /// The runtime that this `part` of the like jobs stayed under, among those that ran longer than it has so far. Like
  /// jobs are the user's of that name and limit, or else all the user's, or else everybody's. Without any, the limit.
  Seconds runtime(const Subject& job, double part) const;
  bool knows(const Subject& job) const { return ratios_like(job) != nullptr; }

private:
  using Ratios = std::vector<double>;  ///< Of runtime to limit, ascending.
  const Ratios* ratios_like(const Subject& job) const;

  std::map<std::tuple<std::string, std::string, double>, Ratios, std::less<>> by_script_;
  std::map<std::string, Ratios> by_user_;
  Ratios of_all_;
  std::int64_t jobs_ = 0;
};

}  // namespace twinrack::live
