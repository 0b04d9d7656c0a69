#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include "model/scheduler/controller/lifecycle.hpp"
#include "model/scheduler/policies/main_pass.hpp"
#include "model/scheduler/policies/plan.hpp"
#include "model/scheduler/policies/strategy.hpp"

namespace twinrack {

/// What EASY and conservative backfilling share: a plan that follows the running jobs.
class Planning : public Strategy {
protected:
  Planning(Controller& controller, std::unique_ptr<Plan> plan)
      : controller_(controller), main_pass_(controller), plan_(std::move(plan)) {}

  /// Brings the plan up to date, and tells whether a job ended before its time.
  bool follow_running_jobs() {
    bool ended_early = false;
    for (const Controller::Change& change : controller_.changes) {
      plan_->book(controller_.shares_of(change.attempt), {controller_.now, change.expected_end},
                  change.started ? 1 : -1);
      ended_early |= !change.started && change.expected_end > controller_.now;
    }
    controller_.changes.clear();
    return ended_early;
  }

  /// After a node failure, a suspension or the like, only the running jobs are left in the plan.
  bool start_over_if_disturbed() {
    if (!std::exchange(controller_.disturbed, false)) return false;
    plan_->clear();
    controller_.changes.clear();
    for (const Running& job : controller_.running) {
      const bool suspended = controller_.status[job.job].phase == Phase::Suspended;
      plan_->book(controller_.shares_of(job), {controller_.now, suspended ? never : job.expected_end}, 1);
    }
    return true;
  }

  static bool is_limited(const Entry& entry) {
    const LimitSet& limits = entry.owner->limits;
    return !limits.empty() && limits.blocking(entry.shape->least, entry.time_limit) != nullptr;
  }

  /// Starts the entry on a booking that begins now and is not in the plan, unless a limit or a node's owner forbids it.
  bool start(const Entry& entry, Booking& booking) {
    const NodeSet& usable = controller_.usable_nodes(entry, booking.when, usable_);
    const bool names_nodes = !booking.shares.empty();
    if (!names_nodes && !controller_.selector.select(*entry.shape, controller_.books, usable, placement_)) return false;
    const Placement& shares = names_nodes ? booking.shares : placement_;
    const auto is_usable = [&](const Share& share) { return usable.all_in(share.first_node, end_node(share)); };
    if (names_nodes && !(std::ranges::all_of(shares, is_usable) && controller_.books.holds(shares))) return false;
    if (!entry.owner->limits.empty() &&
        entry.owner->limits.blocking(tres_of(shares), entry.time_limit, shares) != nullptr)
      return false;

    start_job(controller_, entry, shares, overtakes(entry) ? StartedBy::Backfill : StartedBy::MainPass);
    follow_running_jobs();
    return true;
  }

  Controller& controller_;
  MainPass main_pass_;
  std::unique_ptr<Plan> plan_;

private:
  bool overtakes(const Entry& entry) const {
    QueueWalk walk(controller_.queue);
    while (walk->lane != entry.lane || !controller_.is_live(*walk)) {
      if (walk->lane == entry.lane) {
        walk.next();
      } else {
        walk.skip_line();
      }
    }
    return walk->job != entry.job;
  }

  NodeSet usable_;
  Placement placement_;
};

std::unique_ptr<Strategy> make_easy_strategy(Controller& controller, std::unique_ptr<Plan> plan);
std::unique_ptr<Strategy> make_conservative_strategy(Controller& controller, std::unique_ptr<Plan> plan);

}  // namespace twinrack
