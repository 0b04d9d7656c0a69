#pragma once

#include <array>

#include "app/gui/core/run_data.hpp"
#include "model/analysis/job_classes.hpp"
#include "model/diagnosis/idle_capacity.hpp"

namespace twinrack::gui {

/// What only some charts need of a run, worked out on demand.
struct RunDetails {
  struct ClassWaits {
    struct Total {
      Seconds submit, waited;
    };

    /// The number of jobs submitted in `range`, both ends included, and the sum of their waits.
    std::pair<std::int64_t, Seconds> within(Interval range) const;

    std::string name;
    std::vector<Total> totals;  ///< Running, so that any range takes two look-ups.
  };
  /// The mean over an owner's users of the factor that each had when last seen in the queue.
  struct FairShare {
    int slot = 0;
    Seconds first_seen;
    StepCurve factor;
  };

  RunDetails(SharedRun data, bool with_causes);

  SharedRun run;
  const IdleCapacity* idle = nullptr;  ///< Only `with_causes`, as are the fair shares.
  std::array<std::vector<ClassWaits>, classifiers.size()> waits;
  std::array<std::vector<FairShare>, 2> fair_shares;  ///< By account, and by user.
};

}  // namespace twinrack::gui
