#pragma once

#include <cstddef>
#include <map>
#include <tuple>
#include <vector>

#include "model/scheduler/policies/backfill_plan.hpp"
#include "model/scheduler/promise.hpp"

namespace twinrack {

/// Slurm's backfill cycle. Going down the queue, each job either starts or is promised whole nodes at a later time,
/// which the jobs after it must then leave alone. The plan is made anew in each cycle.
class Backfill {
public:
  /// Unless `exhaustive`, planning stops after the last job that might still start: the rest affects nothing.
  Backfill(Controller& controller, bool exhaustive);

  /// Tells whether it started any job. `promises` gains what it planned.
  bool run(std::vector<Promise>* promises = nullptr);

private:
  /// Partitions that share nodes, directly or through others.
  struct Region {
    BackfillPlan plan;
    std::vector<std::size_t> hopeful;  ///< The places of jobs that might start, counted from the end of the queue.
  };

  Region& region_of(const Entry& entry) { return regions_[region_by_partition_[entry.shape->partition]]; }
  /// Tells whether the cycle could reach bf_max_job_test or another cap on the jobs that it tests.
  bool find_hopeful();
  bool has_hope(const Region& region, std::size_t index) const;
  bool within_caps(const Entry& entry);

  Controller& controller_;
  const SchedulerSettings& settings_;
  bool exhaustive_;
  Forecast forecast_;
  std::vector<std::size_t> region_by_partition_;
  std::vector<Region> regions_;
  std::map<std::tuple<int, std::size_t, int>, int> tested_by_;  ///< For bf_max_job_user and its relatives.
};

}  // namespace twinrack
