#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/analysis/interval_index.hpp"
#include "model/run/run.hpp"

namespace twinrack {

/// A run, indexed to say how things stood at any moment. What happens at a moment has happened by then.
class Playback {
public:
  struct Event {
    Seconds at;
    AttemptId attempt = no_attempt;
    int backfilled_so_far = 0;  ///< Among the starts, this one included.
  };
  /// The start or the end of an attempt that started.
  struct Edge {
    Seconds at;
    AttemptId attempt = no_attempt;
    int sign = 1;  ///< -1 for an end.
  };

  explicit Playback(Run run);

  const Run& run() const { return run_; }
  const Attempt& attempt(AttemptId id) const { return run_.history.attempts[id]; }
  const Tres& capacity() const { return capacity_; }
  /// From time 0, or from the day of the first event if that is later, to the last event. Never empty.
  Interval span() const { return span_; }

  /// The attempts that hold nodes, whether running or suspended, in order of start.
  std::vector<AttemptId> allocated_at(Seconds moment) const { return allocated_.at(moment); }
  std::vector<AttemptId> allocated_during(Interval when) const { return allocated_.during(when.from, when.to); }
  bool is_suspended(AttemptId id, Seconds moment) const;
  /// Pending, Running, Suspended, or how it ended. Nothing before its submission.
  std::optional<JobState> state_at(AttemptId id, Seconds moment) const;

  /// The attempts that are pending at some moment from `first` to `last`, in order of submission.
  std::vector<AttemptId> pending_during(Seconds first, Seconds last) const { return pending_.during(first, last); }
  /// The first `most` of `jobs` in the order of the queue at `moment`: eligible jobs first, then by partition tier,
  /// priority and their order in `jobs`. A run holds a job's priority only at a few moments, so between them it is
  /// interpolated, and close neighbours may stand in the wrong order.
  std::vector<AttemptId> in_queue_order(std::vector<AttemptId> jobs, Seconds moment,
                                        std::size_t most = std::dynamic_extent) const;
  std::vector<AttemptId> queue_at(Seconds moment) const {
    return in_queue_order(pending_during(moment, moment), moment);
  }
  /// The highest PriorityTier among its partitions. 0 under the policies that ignore tiers.
  int tier_of(AttemptId id) const { return tiers_[id]; }
  /// Why the attempt was waiting. Its reason is None until the scheduler has looked at it.
  Wait wait_at(AttemptId id, Seconds moment) const;

  /// Every change of an attempt's reason, priority or state of suspension, in order of time.
  std::vector<Wait> waits_of(AttemptId id) const { return waits_.from(run_.history.waits, id); }
  std::vector<PrioritySample> priorities_of(AttemptId id) const {
    return priorities_.from(run_.history.priorities, id);
  }
  std::vector<Interruption> interruptions_of(AttemptId id) const {
    return interruptions_.from(run_.history.interruptions, id);
  }

  /// What a job that is described by its work was doing, or null.
  const Stint* stint_at(AttemptId id, Seconds moment) const;

  /// Indices into History::outages and History::reservations.
  std::vector<int> outages_at(Seconds moment) const { return outages_.at(moment); }
  std::vector<int> reservations_at(Seconds moment) const { return reservations_.at(moment); }

  /// The submissions that Slurm accepted, and the starts, in order of time.
  std::span<const Event> submissions(Interval when) const;
  std::span<const Event> starts(Interval when) const;
  /// In order of time.
  std::span<const Edge> edges() const { return edges_; }
  /// The next submission, start, end, suspension, outage or reservation, or the end of one; `never` after the last.
  Seconds next_event(Seconds after) const;

private:
  /// For each attempt, the positions of its entries in one of the history's lists.
  class EntriesByAttempt {
  public:
    template <class Entry>
    EntriesByAttempt(const std::vector<Entry>& entries, std::size_t attempts);
    std::span<const int> of(AttemptId id) const {
      return std::span(positions_).subspan(first_[id], first_[id + 1] - first_[id]);
    }
    template <class Entry>
    std::vector<Entry> from(const std::vector<Entry>& entries, AttemptId id) const {
      std::vector<Entry> own;
      for (const int position : of(id)) own.push_back(entries[position]);
      return own;
    }

  private:
    std::vector<int> first_, positions_;
  };

  void index_queue();
  void index_allocations();
  void list_other_moments();
  double priority_at(AttemptId id, Seconds moment) const;

  Run run_;
  Tres capacity_;
  Interval span_;
  EntriesByAttempt waits_, priorities_, interruptions_, stints_;
  IntervalIndex pending_, allocated_, outages_, reservations_;
  std::vector<Event> submissions_, starts_;
  std::vector<Edge> edges_;
  std::vector<int> tiers_;
  std::vector<Seconds> other_moments_;  ///< Those of the events that are not in `edges_`.
};

/// When the attempt was in the queue; empty if it was rejected or started at once.
Interval pending_interval(const Attempt& attempt);

}  // namespace twinrack
