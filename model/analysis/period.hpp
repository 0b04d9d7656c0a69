#pragma once

#include <algorithm>

#include "model/run/run.hpp"

namespace twinrack {

/// The part of a run that statistics cover, both ends included.
struct Period {
  Seconds from, to;
  bool steady = false;  ///< Warm-up and final drain are left out. Otherwise it is the whole run.

  Seconds length() const { return to - from; }
  Seconds overlap(Interval interval) const {
    return std::max(Seconds{}, std::min(to, interval.to) - std::max(from, interval.from));
  }
  /// Whether the attempt's wait is the scheduler's doing, and belongs to this period.
  bool counts_wait_of(const Attempt& attempt) const {
    return attempt.started_by != StartedBy::Log && attempt.started_by != StartedBy::Login &&
           (!steady || (from <= attempt.submit && attempt.submit <= to));
  }
};

/// The run's steady period if that has a length; or else from the first submission to the last event.
Period period_of(const Run& run);

/// How long each attempt stood suspended within `period`, by AttemptId. Empty if none ever did.
std::vector<Seconds> time_suspended(const History& history, Period period);

}  // namespace twinrack
