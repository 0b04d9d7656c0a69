#pragma once

#include <algorithm>

#include "model/live/anonymise.hpp"
#include "model/live/forecast/drift.hpp"
#include "model/live/forecast/forecast.hpp"
#include "model/live/reading/observer.hpp"
#include "model/live/snapshot.hpp"

namespace twinrack::live {

/// All that one look at a cluster gives.
struct Report {
  Observation observation;
  Habits habits;
  Scene scene;    ///< The snapshot, with time 0 at the observation's moment.
  Effort effort;  ///< For the forecast, and for any question about it.
  Forecast forecast;
  Drift drift;

  std::int64_t jobs_in(JobState state) const;
  /// With the real past since `origin`, if that is earlier than the observation.
  Document snapshot(Seconds origin = never) const {
    return snapshot_of(observation, habits, std::min(origin, observation.now));
  }
};

/// Follows one cluster.
class Twin {
public:
  struct Options {
    Seconds history = week;
    Effort effort;
    bool anonymise = false;
  };

  Twin(Ask ask, const Options& options, Ledger ledger = {})
      : observer_(std::move(ask), options.history), options_(options), ledger_(std::move(ledger)) {}

  /// Throws Unanswered or InputError, and can be called again afterwards.
  Report look();
  /// What the reports call a user.
  Symbol name_of(Symbol user) { return options_.anonymise ? anonymiser_.user(user) : user; }
  const Ledger& ledger() const { return ledger_; }

private:
  Observer observer_;
  Options options_;
  Ledger ledger_;
  Anonymiser anonymiser_;
};

}  // namespace twinrack::live
