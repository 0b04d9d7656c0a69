#pragma once

#include <array>

#include "app/gui/core/run_data.hpp"
#include "model/analysis/job_classes.hpp"
#include "model/diagnosis/idle_capacity.hpp"

namespace twinrack::gui {

/// What only some charts need of a run. It takes a second or two for a million jobs, so it is worked out on demand.
struct RunDetails {
  /// Running totals by the time of submission, so that any range takes two look-ups.
  struct ClassWaits {
    std::string name;
    StepCurve jobs, seconds;
  };
  /// The mean over an owner's users of the factor that each had when last seen in the queue.
  struct FairShare {
    int slot = 0;
    Seconds first_seen;
    StepCurve factor;
  };

  RunDetails(SharedRun data, bool with_causes);

  SharedRun run;
  IdleCapacity idle;
  std::array<std::vector<ClassWaits>, classifiers.size()> waits;
  std::array<std::vector<FairShare>, 2> fair_shares;  ///< By account, and by user.
};

}  // namespace twinrack::gui
