#pragma once

#include "model/live/forecast/futures.hpp"

/// "What does draining these nodes at noon cost?"
namespace twinrack::live {

/// What a change does to the jobs that the cluster has now. Each future is set against itself without the change.
struct ChangeCost {
  Estimate<double> delayed, advanced;  ///< Jobs that start over a minute later, or earlier.
  Estimate<double> stranded;           ///< Jobs that no longer start within the horizon.
  Estimate<double> interrupted;        ///< Runs that it ends early.
  Estimate<Seconds> added_wait;        ///< In all, over the jobs that start either way. Negative if it saves time.
  Estimate<Seconds> longest_delay;
  /// Less is allocated by this much, up to when the last job would have started and ended without the change.
  Estimate<double> cpu_hours, gpu_hours;
  /// When the last job leaves the nodes that it takes out of service; 0 if it takes none.
  Estimate<Seconds> nodes_empty;
  bool takes_nodes = false;
  Seconds horizon;
  std::vector<std::string> refused_commands;
};

ChangeCost cost_of_change(const Scene& snapshot, const Scene& changed, const Habits& habits, const Effort& effort);

}  // namespace twinrack::live
