#pragma once

#include <vector>

#include "model/live/forecast/futures.hpp"

namespace twinrack::live {

/// What will become of the jobs that a cluster has now, if no others come. Times count from the snapshot, and a start
/// past the horizon is `never`.
struct Forecast {
  struct Start {
    JobId id;
    Symbol name, user, partition;
    Symbol reason;  ///< Slurm's, now.
    Estimate<Seconds> start;
    Seconds by_slurm = never;
    bool is_stuck = false;  ///< It will not start unless somebody acts, or waits for what is not modelled.
  };
  struct Use {
    Interval when;
    Estimate<double> cpus, gpus;  ///< Mean fractions of the cluster.
  };

  Seconds horizon;
  int draws = 0;
  std::vector<Start> starts;  ///< Of each pending job and array task, the likely first ones first.
  std::vector<Use> utilisation;
};

/// `scene` is the observation's snapshot, with time 0 at its moment.
Forecast forecast_of(const Observation& observation, const Scene& scene, const Habits& habits, const Effort& effort);

}  // namespace twinrack::live
