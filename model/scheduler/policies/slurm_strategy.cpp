#include <algorithm>
#include <cmath>
#include <utility>

#include "model/scheduler/policies/backfill.hpp"
#include "model/scheduler/policies/main_pass.hpp"
#include "model/scheduler/policies/strategy.hpp"

namespace twinrack {
namespace {

/// A pass that Slurm runs at a fixed interval. Most would find what the one before found, and are not run.
class Periodic {
public:
  Periodic(Seconds interval, Seconds phase) : interval_(interval), phase_(phase) {}

  Seconds next() const { return next_; }
  /// Asks for the first run at or after `moment`.
  void request(Seconds moment) {
    if (moment < next_ && interval_ != never)
      next_ = std::max(phase_ + interval_ * std::ceil((moment - phase_) / interval_), last_ + interval_);
  }
  bool take_turn(Seconds now) {
    if (next_ > now) return false;
    last_ = std::exchange(next_, never);
    return true;
  }
  bool falls_on(Seconds moment) const { return std::fmod((moment - phase_).value, interval_.value) == 0; }
  void cancel() { next_ = never; }

private:
  Seconds interval_, phase_;
  Seconds next_ = never;
  Seconds last_ = never * -1;
};

/// A real cycle falls at any second. Half an interval past the minute is the average case. On the minute itself, a job
/// would end exactly where a rounded promise begins, which Slurm counts as an overlap, and waits would come out long.
Seconds cycle_phase(const SchedulerSettings& settings) {
  return {settings.bf_interval == never ? 0 : std::floor(settings.bf_interval.value / 2)};
}

/// A short main pass after every event, a full one each sched_interval, and a backfill cycle each bf_interval.
class SlurmStrategy : public Strategy {
public:
  SlurmStrategy(Controller& controller, bool exhaustive)
      : controller_(controller),
        settings_(controller.cluster.slurm.scheduler),
        exhaustive_(exhaustive),
        main_pass_(controller),
        backfill_(controller, exhaustive),
        full_passes_(settings_.sched_interval, {}),
        cycles_(settings_.backfill ? settings_.bf_interval : never, cycle_phase(settings_)) {
    if (exhaustive) controller.queue.keep_apart();
  }

  void schedule() override {
    const Seconds now = controller_.now;
    const bool reordered = std::exchange(controller_.reordered, false);
    if (reordered || controller_.changed || (!controller_.arrived.empty() && arrivals_matter())) request_cycle();
    const bool changed = controller_.take_news();
    if (reordered || changed) full_passes_.request(now);
    if (full_passes_.take_turn(now)) {
      run_main_pass(no_limit);
    } else if (changed) {
      run_main_pass(settings_.default_queue_depth);
    }
    // What the main pass set off, such as a requeue, is dealt with first; this is then called again.
    if (!controller_.changed && controller_.left_queue.empty() && cycles_.take_turn(now)) run_cycle();

    if (controller_.queue.empty()) {
      full_passes_.cancel();
      cycles_.cancel();
      last_cycle_holds_until_ = controller_.now;
    } else if (exhaustive_) {
      full_passes_.request(now);
      cycles_.request(now);
    }
  }

  Seconds next_wakeup() const override {
    Seconds next = std::min(full_passes_.next(), cycles_.next());
    const Priorities& priorities = controller_.priorities;
    if (priorities.changes_with_time() && !controller_.queue.empty())
      next = std::min(next, priorities.next_calculation(controller_.now));
    // On an idle cluster, jobs that have not started by the time their age stops counting never will.
    const Seconds patience = controller_.cluster.slurm.priority.max_age + day;
    const bool all_suspended = controller_.running.size() == controller_.suspensions.size();
    return all_suspended && next > std::max(controller_.last_activity, controller_.last_enqueued) + patience ? never
                                                                                                             : next;
  }

private:
  /// Whether the jobs that have joined the queue could make a cycle differ from the last.
  bool arrivals_matter() {
    // A cycle at this very moment would come before the moment's ends are known.
    return controller_.now >= last_cycle_holds_until_ || cycles_.falls_on(controller_.now) ||
           !backfill_.is_unmoved_by(controller_.arrived);
  }

  void request_cycle() {
    cycles_.request(controller_.now);
    last_cycle_holds_until_ = controller_.now;
  }

  void run_main_pass(int depth) {
    controller_.recheck_at = never;
    const std::size_t queued = controller_.queue.size();
    if (main_pass_.run(depth)) full_passes_.cancel();
    if (controller_.queue.size() != queued) {
      request_cycle();
      // A job that started may have brought an earlier one to a limit, or freed partition_job_depth for a later one.
      if (controller_.cluster.slurm.enforce_limits || settings_.partition_job_depth != no_limit)
        full_passes_.request(controller_.now);
    }
    full_passes_.request(std::max(controller_.recheck_at, controller_.now));
  }

  void run_cycle() {
    controller_.recheck_at = never;
    if (backfill_.run()) {
      controller_.recheck_by(controller_.now);
      full_passes_.request(controller_.now + Seconds{1});
    }
    last_cycle_holds_until_ = std::max(controller_.recheck_at, controller_.now);
    cycles_.request(last_cycle_holds_until_);
  }

  Controller& controller_;
  const SchedulerSettings& settings_;
  bool exhaustive_;
  MainPass main_pass_;
  Backfill backfill_;
  Periodic full_passes_, cycles_;
  Seconds last_cycle_holds_until_ = never * -1;
};

}  // namespace

std::unique_ptr<Strategy> make_slurm_strategy(Controller& controller, bool exhaustive) {
  return std::make_unique<SlurmStrategy>(controller, exhaustive);
}

}  // namespace twinrack
