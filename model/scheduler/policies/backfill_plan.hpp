#pragma once

#include <cstddef>
#include <vector>

#include <boost/container/flat_map.hpp>

#include "model/scheduler/policies/forecast.hpp"

namespace twinrack {

/// The promises that one backfill cycle makes on a set of nodes which no partition joins to the rest.
class BackfillPlan {
public:
  enum class Outcome { Started, Planned, Skipped };

  /// With `exhaustive`, it makes every try that Slurm would.
  BackfillPlan(Controller& controller, Forecast& forecast, bool exhaustive);

  /// Back to no promises.
  void clear();
  /// To be called when more may have come free within the cycle.
  void forget_failures() { searches_in_use_ = 0; }

  /// Starts the job, or promises it whole nodes at the first time that it fits, if there is one within bf_window.
  Outcome plan(const Entry& entry);
  /// Within a cycle, and as time passes, the open nodes only shrink: once this is false it stays so.
  bool might_start(const Entry& entry);
  /// When the first promise begins or ends.
  Seconds first_change() const { return promised_.size() > 1 ? promised_[1].from : never; }
  /// What the last plan that came out as Planned was.
  Seconds planned_start() const { return planned_start_; }
  const Placement& planned_shares() const { return placement_; }
  Seconds duration_of(const Entry& entry) const;

private:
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
  Seconds rounded_down(Seconds moment) const;

  Controller& controller_;
  Forecast& forecast_;
  const SchedulerSettings& settings_;
  bool exhaustive_;
  StepFunction<Seconds, Promised> promised_;
  std::vector<Search> searches_;
  std::size_t searches_in_use_ = 0;
  NodeSet no_nodes_, nodes_, usable_, planned_;
  Placement placement_;
  Seconds planned_start_;
};

}  // namespace twinrack
