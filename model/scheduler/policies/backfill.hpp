#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "model/scheduler/controller/queue_walk.hpp"
#include "model/scheduler/policies/backfill_caps.hpp"
#include "model/scheduler/policies/backfill_plan.hpp"
#include "model/scheduler/policies/offer_guard.hpp"
#include "model/scheduler/promise.hpp"

namespace twinrack {

/// Slurm's backfill cycle. Going down the queue, each job either starts or is promised whole nodes at a later time,
/// which the jobs after it must then leave alone. The plan is made anew in each cycle.
///
/// Only the starts outlast a cycle. So a job that cannot start is put off, and planned only when a later one might
/// start and the promises could be in its way.
class Backfill {
public:
  /// With `exhaustive`, nothing is put off.
  Backfill(Controller& controller, bool exhaustive);

  /// Tells whether it started any job. `promises` gains what an exhaustive cycle planned.
  bool run(std::vector<Promise>* promises = nullptr);
  /// Whether a cycle that started nothing would do so again with these jobs added to the queue, and no other change.
  bool is_unmoved_by(std::span<const Entry> arrived);

private:
  using Outcome = BackfillPlan::Outcome;

  struct PutOff {
    Entry entry;
    StartMark mark{};
    /// It is tested only if the task before it gets a promise, and until then counts as a maybe.
    bool follows_sibling = false;
  };
  /// Partitions that share nodes, directly or through others.
  struct Region {
    BackfillPlan plan;
    std::vector<PutOff> put_off;
    std::size_t caught_up = 0;
    bool has_tried_start = false;  ///< Then its plan also has jobs that were not put off.
    Outcome last_outcome = Outcome::Planned;

    bool is_behind() const { return caught_up < put_off.size(); }
  };
  /// What is known of a shape in this cycle.
  struct Hopeless {
    std::uint64_t era = 0;
    int qos = 0;
    Seconds from_duration;
  };

  Region& region_of(const Entry& entry) { return regions_[region_by_partition_[entry.shape->partition]]; }
  Forecast& forecast_at(StartMark mark);
  Forecast& present() { return forecast_at(mark_starts(controller_)); }

  void begin();
  /// Deals with the walk's entry and moves on, or else learns something and leaves it for the next call.
  void visit(QueueWalk& walk);
  bool might_start(const Entry& entry);
  bool any_might_start();
  /// Plans what could be in the way of an entry that might start, and tells whether it still might.
  bool clear_the_way(const Entry& entry);
  bool could_be_in_the_way(const Entry& earlier, const Region& region);
  /// Plans arrays until it is known whether the cycle has reached bf_max_job_test.
  void settle_count();
  Outcome start_or_plan(const Entry& entry);
  void plan_next(Region& region);
  void catch_up();

  Controller& controller_;
  const SchedulerSettings& settings_;
  bool exhaustive_;
  std::array<Forecast, 2> forecasts_;  ///< For the present, and for a job that was put off before some start.
  std::vector<std::size_t> region_by_partition_;
  std::vector<Region> regions_;
  BackfillCaps caps_;
  OfferGuard guard_;

  std::vector<Hopeless> hopeless_;  ///< By Shape::number.
  std::uint64_t era_ = 0;           ///< A new one begins whenever more may have come free.
  std::size_t hopeless_heads_ = 0;
  bool is_hopeless_ = false;
  bool has_planned_ = false;
  bool has_put_off_exclusive_user_ = false;
  int started_ = 0;
  Entry previous_;
  int siblings_tested_ = 0;  ///< Of `previous_`, without starting.
  std::vector<Promise>* promises_ = nullptr;
};

}  // namespace twinrack
