#pragma once

#include <cstddef>
#include <map>
#include <tuple>
#include <vector>

#include <boost/container/flat_map.hpp>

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

  /// What is set aside at one time.
  struct Promised {
    NodeSet nodes;
    std::int64_t cores = 0;  ///< Those that the jobs will use: a floor under what the nodes withhold from others.
    bool operator==(const Promised& other) const { return cores == other.cores && nodes == other.nodes; }
  };

  /// A failed try: up to `until`, the nodes that were open for the whole duration had at most `cores` free.
  struct Shortfall {
    Seconds until;
    std::int64_t cores = 0;
  };
  using Shortfalls = boost::container::flat_map<Seconds, Shortfall>;  ///< By the start that was tried.
  /// What the jobs with the same nodes, duration and right to preempt have found in this cycle.
  struct Search {
    const NodeSet* nodes = nullptr;
    Seconds duration;
    std::pair<int, int> preemptor;
    Shortfalls shortfalls;
  };

  Shortfalls& shortfalls_of(const Entry& entry, Seconds duration, bool preempts);
  Seconds skip_known_shortfalls(const Entry& entry, const Shortfalls& shortfalls, Seconds from, Seconds duration);
  /// The first start from `from` on that Slurm would try and that a mere count of cores does not rule out.
  Seconds skip_full_steps(const Entry& entry, Seconds from, Seconds duration);
  void promise(Interval during, bool counts_cores);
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
  StepFunction<Seconds, Promised> promised_;
  int tested_ = 0;
  std::map<std::tuple<int, std::size_t, int>, int> tested_by_;  ///< For bf_max_job_user and its relatives.
  std::vector<std::size_t> hopeful_;                            ///< Places in the queue, counted from its end.
  std::vector<Search> searches_;
  std::size_t searches_in_use_ = 0;
  NodeSet no_nodes_, nodes_, usable_, planned_;
  Placement placement_;
};

}  // namespace twinrack
