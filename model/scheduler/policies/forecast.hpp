#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/scheduler/controller/starting.hpp"
#include "model/scheduler/policies/gains.hpp"
#include "model/scheduler/policies/recycled.hpp"

namespace twinrack {

/// Tells the jobs that were running at some point of a backfill cycle from those that the cycle has started since.
enum class StartMark : std::size_t {};
inline StartMark mark_starts(const Controller& controller) { return StartMark{controller.history.shares.size()}; }

/// When and where a job could start if every running job used up its time limit: Slurm's "will run" test.
class Forecast {
public:
  explicit Forecast(Controller& controller)
      : controller_(controller),
        largest_node_(std::ranges::max(controller.cluster.groups, {}, &NodeGroup::cores).cores) {}

  /// Leaves out the jobs that start after the mark. To be called whenever anything else has changed.
  void reset(StartMark mark) {
    mark_ = mark;
    outlooks_.clear();
  }
  StartMark mark() const { return mark_; }

  /// At least as many cores as are free on the whole cluster at `moment`, without preemption.
  std::int64_t free_cores_at(Seconds moment);
  /// Whether the entry may preempt a job on its nodes.
  bool preempts(const Entry& entry) { return !outlook_of(entry).modes.empty(); }
  /// What is free now, with all that the entry may preempt.
  const Books& within_reach(const Entry& entry) { return books_after(outlook_of(entry), 0); }

  /// The moment, or `never` if there is none up to `latest`.
  Seconds earliest(const Entry& entry, const NodeSet& nodes, Seconds latest, Placement& placement);
  /// After `earliest` has given `never`: at least as many cores as were free at `latest` in one tree of switches,
  /// on nodes with room for the job.
  std::int64_t most_cores_seen() const { return free_cores_; }

private:
  struct Future {
    std::size_t ended = 0;
    Books books;
  };
  /// The future as it looks to the jobs that may preempt the same others. The first is for those that preempt none.
  struct Outlook {
    std::pair<int, int> preemptor;   ///< Partition and QOS.
    std::vector<PreemptMode> modes;  ///< Against each running job. Empty if none of the partition's can be preempted.
    Recycled<Future> futures;
    Recycled<Gains> gains;
  };

  Outlook& plain_outlook();
  Outlook& outlook_of(const Entry& entry);
  Outlook& add_outlook(std::pair<int, int> preemptor);
  /// The books once the first `ended` running jobs are gone, and the outlook's victims too.
  const Books& books_after(Outlook& outlook, std::size_t ended);
  static Gains& gains_for(Outlook& outlook, const Shape& shape);
  /// How many jobs, up to `most`, must end until the shape has its cores on the nodes. They are in `free_cores_`.
  std::size_t ends_needed(Outlook& outlook, const Shape& shape, const NodeSet& nodes, std::size_t most);
  /// The first job that is on the nodes, or `most`.
  std::size_t first_on(Outlook& outlook, const Shape& shape, const NodeSet& nodes, std::size_t most);
  /// The last job of the batch that holds `job`. Both are on the nodes, and `first` is the first that is.
  std::size_t end_of_batch(std::size_t job, std::size_t first, const NodeSet& nodes) const;
  bool is_on(std::size_t job, const NodeSet& nodes) const {
    return lies_on(controller_.shares_of(running_[job]), nodes);
  }
  std::size_t ended_by(Seconds moment) const { return count_up_to(std::span(ends_), moment); }

  Controller& controller_;
  int largest_node_;  ///< In cores.
  StartMark mark_{};
  Recycled<Outlook> outlooks_;

  std::vector<Running> running_;  ///< In order of their ends, as are the next.
  std::vector<Seconds> ends_;
  std::vector<std::int64_t> freed_;  ///< The free cores once so many jobs have ended.
  NodeSet in_tree_;
  std::int64_t free_cores_ = 0;
};

}  // namespace twinrack
