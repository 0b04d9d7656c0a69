#pragma once

#include <cstddef>
#include <vector>

#include <boost/container/flat_map.hpp>

#include "model/scheduler/policies/forecast.hpp"
#include "model/scheduler/policies/promised_nodes.hpp"

namespace twinrack {

/// The promises that one backfill cycle makes on a set of nodes which no partition joins to the rest.
class BackfillPlan {
public:
  enum class Outcome { Started, Planned, Skipped };

  /// With `exhaustive`, it makes every try that Slurm would.
  BackfillPlan(Controller& controller, int node_count, bool exhaustive);

  /// Back to no promises.
  void clear();
  /// To be called when more may have come free within the cycle.
  void forget_failures() {
    searches_.clear();
    beyond_window_.clear();
    promised_.forget_free_cores();
  }

  /// Starts the job, or promises it whole nodes at the first time that it fits, if there is one within bf_window.
  Outcome plan(const Entry& entry, Forecast& forecast);
  /// Starts the job if there is room on the nodes that are open to it now.
  bool start_without_preempting(const Entry& entry);
  /// Within a cycle, and as time passes, the open nodes only shrink: once this is false it stays so.
  bool might_start(const Entry& entry, const Books& within_reach);

  const PromisedNodes& promised() const { return promised_; }
  /// From when promises are not in the way of an entry that starts now.
  Seconds out_of_the_way(const Entry& entry) const {
    return rounded_down(controller_.now + entry.least_duration) + settings_.bf_resolution;
  }
  /// When the first promise begins or ends.
  Seconds first_change() const { return promised_.from(1); }
  /// What the last plan that came out as Planned was.
  Seconds planned_start() const { return planned_start_; }
  const Placement& planned_shares() const { return placement_; }

private:
  /// A failed try: up to `until`, the nodes that were open for the whole duration had at most `cores` free.
  struct Shortfall {
    Seconds until;
    std::int64_t cores = 0;
  };
  using Shortfalls = boost::container::flat_map<Seconds, Shortfall>;  ///< By the start that was tried.
  /// What the jobs with the same nodes, duration, least room and right to preempt have found in this cycle.
  struct Search {
    const NodeSet* nodes = nullptr;
    Seconds duration;
    NodeRoom least_room;
    std::pair<int, int> preemptor;
    Shortfalls shortfalls;
  };

  /// A job that found too few cores at every start within bf_window, without preemption.
  struct BeyondWindow {
    const Shape* shape = nullptr;
    Seconds duration;
  };

  /// Whether it asks for no less than one of those.
  bool is_beyond_window(const Entry& entry) const;
  Shortfalls& shortfalls_of(const Entry& entry, Seconds duration, bool preempts);
  Seconds skip_known_shortfalls(const Entry& entry, const NodeSet& usable, const Shortfalls& shortfalls,
                                Seconds from) const;
  /// The first start from `from` on that Slurm would try and that a mere count of cores does not rule out.
  Seconds skip_full_steps(const Entry& entry, const NodeSet& usable, Seconds from) const;
  StartResult start_on_open_nodes(const Entry& entry);
  void promise(Interval during, bool preempts, Forecast& forecast);
  /// `nodes_` becomes those of `usable` that are free of promises from `from` for the duration.
  void find_open_nodes(const Entry& entry, const NodeSet& usable, Seconds from);
  /// The next moment at which more would be open.
  Seconds next_try(const Entry& entry, const NodeSet& usable, Seconds from) const;
  const NodeSet& usable_nodes(const Entry& entry, Seconds from) {
    return controller_.usable_nodes(entry, {from, from + entry.least_duration}, usable_);
  }
  Seconds rounded_down(Seconds moment) const;

  Controller& controller_;
  const SchedulerSettings& settings_;
  int node_count_;
  bool exhaustive_;
  PromisedNodes promised_;
  Recycled<Search> searches_;
  std::vector<BeyondWindow> beyond_window_;
  NodeSet nodes_, usable_;
  Placement placement_;
  Seconds planned_start_;
};

}  // namespace twinrack
