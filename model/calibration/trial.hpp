#pragma once

#include <vector>

#include "model/cluster/cluster.hpp"
#include "model/work/work.hpp"

namespace twinrack {

struct TimedRun {
  Seconds time;
  double cpus_lost = 0;  ///< On average, to other programs.

  /// Linux counts CPU time in ticks, so a little is lost on an idle machine too.
  bool is_undisturbed() const { return cpus_lost < 0.15; }
};

/// A kernel call that is timed on real hardware several times.
struct Trial {
  KernelCall call;
  int nodes = 1;  ///< Its ranks are dealt evenly to this many.
  std::vector<Seconds> times;
  bool disturbed = false;  ///< Some of `times` are of runs that other programs slowed.

  /// Takes the times of the undisturbed runs, or of the two least disturbed if there are not two.
  void keep_undisturbed(std::vector<TimedRun> runs);
  Seconds median() const;
  double spread() const;
};

/// Of at least one value.
double median_of(std::vector<double> values);

/// The run-to-run spread: how far one value is from another, as the median over all pairs, and as a fraction of the
/// median value. It is the error to expect from predicting one run by another. 0 for a single value.
double spread_of(const std::vector<double>& values);

/// What the model gives for a trial on a cluster's first nodes.
Seconds predicted_time(const Trial& trial, const Cluster& cluster);

}  // namespace twinrack
