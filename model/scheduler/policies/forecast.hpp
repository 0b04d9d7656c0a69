#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "model/scheduler/controller/starting.hpp"

namespace twinrack {

/// When and where a job could start if every running job used up its time limit: Slurm's "will run" test.
class Forecast {
public:
  explicit Forecast(Controller& controller)
      : controller_(controller),
        largest_node_(std::ranges::max(controller.cluster.groups, {}, &NodeGroup::cores).cores) {}

  /// To be called whenever the running jobs have changed.
  void reset() { outlooks_in_use_ = 0; }

  /// At least as many cores as are free on the whole cluster at `moment`, without preemption.
  std::int64_t free_cores_at(Seconds moment);
  /// What is free now, with all that the entry may preempt.
  const Books& within_reach(const Entry& entry) { return books_after(outlook_of(entry), 0); }

  /// The moment, or `never` if there is none up to `latest`.
  Seconds earliest(const Entry& entry, const NodeSet& nodes, Seconds latest, Placement& placement);
  /// After `earliest` has given `never`: at least as many cores as were free on its nodes at `latest`.
  std::int64_t most_cores_seen() const { return free_cores_; }

private:
  struct Future {
    std::size_t ended = 0;
    Books books;
  };
  /// The future as it looks to the jobs that may preempt the same others. The first is for those that preempt none.
  struct Outlook {
    std::pair<int, int> preemptor;   ///< Partition and QOS.
    std::vector<PreemptMode> modes;  ///< Against each running job. Empty in the first.
    std::vector<Future> futures;
    std::size_t futures_in_use = 0;
  };

  Outlook& plain_outlook();
  Outlook& outlook_of(const Entry& entry);
  Outlook& add_outlook(std::pair<int, int> preemptor);
  /// The books once the first `ended` running jobs are gone, and the outlook's victims too.
  const Books& books_after(Outlook& outlook, std::size_t ended);
  std::int64_t free_cores_on(const NodeSet& nodes, const Books& books) const;

  Controller& controller_;
  int largest_node_;  ///< In cores.
  std::deque<Outlook> outlooks_;
  std::size_t outlooks_in_use_ = 0;
  NodeCounter counter_;
  std::int64_t free_cores_ = 0;
  std::vector<std::int64_t> freed_;  ///< The free cores once so many running jobs have ended.
};

}  // namespace twinrack
