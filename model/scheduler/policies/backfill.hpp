#pragma once

#include <cstddef>
#include <map>
#include <tuple>
#include <vector>

#include "model/scheduler/controller/controller.hpp"
#include "model/scheduler/policies/forecast.hpp"

namespace twinrack {

/// Slurm's backfill cycle. Going down the queue, each job either starts or is promised whole nodes at a later time,
/// which the jobs after it must then leave alone. The plan is made anew in each cycle.
class Backfill {
public:
  /// Unless `exhaustive`, a cycle stops after the last job that might still start: the rest of the plan affects
  /// nothing.
  Backfill(Controller& controller, bool exhaustive);

  /// Tells whether it started any job.
  bool run();

private:
  enum class Outcome { Started, Planned, Skipped };

  /// `nodes_` becomes the nodes that are free of promises from `from` for the duration. Gives the next moment at which
  /// more would be.
  Seconds find_open_nodes(const Entry& entry, Seconds from, Seconds duration);
  bool is_promised(const Placement& placement, Interval during) const;
  Outcome plan(const Entry& entry);
  bool within_caps(const Entry& entry);
  bool might_start(const Entry& entry);
  Seconds duration_of(const Entry& entry) const;
  Seconds rounded_down(Seconds moment) const;

  Controller& controller_;
  const SchedulerSettings& settings_;
  bool exhaustive_;
  Forecast forecast_;
  StepFunction<Seconds, NodeSet> promised_;
  int tested_ = 0;
  std::map<std::tuple<int, std::size_t, int>, int> tested_by_;  ///< For bf_max_job_user and its relatives.
  std::vector<std::size_t> hopeful_;                            ///< Places in the queue, counted from its end.
  NodeSet no_nodes_, nodes_, usable_, planned_;
  Placement placement_;
};

}  // namespace twinrack
