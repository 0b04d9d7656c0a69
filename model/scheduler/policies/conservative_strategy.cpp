#include <algorithm>
#include <utility>

#include "model/scheduler/controller/eligibility.hpp"
#include "model/scheduler/policies/planning.hpp"

namespace twinrack {
namespace {

/// Every job is given a reservation on arrival. When a job ends early, the others move forward in order; none moves
/// back.
class Conservative : public Planning {
public:
  Conservative(Controller& controller, std::unique_ptr<Plan> plan)
      : Planning(controller, std::move(plan)), is_booked_(controller.jobs.size()) {
    // Each job has a booking of its own.
    controller.queue.keep_apart();
  }

  void schedule() override {
    if (!controller_.take_news() && next_start_ > controller_.now) return;
    plan_->advance();
    const bool started_over = start_over_if_disturbed();
    bool room_opened = follow_running_jobs();
    std::erase_if(booked_, [&](const Booked& booked) {
      if (!started_over && controller_.status[booked.entry.job].phase == Phase::Queued) return false;
      if (!started_over) plan_->book(booked.booking, -1);
      is_booked_[booked.entry.job] = false;
      return room_opened = true;
    });
    if (room_opened) {
      for (Booked& booked : booked_) plan_->bring_forward(booked.entry, booked.booking);
    }
    start_due_jobs();
    book_newcomers();
    start_due_jobs();
    main_pass_.explain_only();
  }

  Seconds next_wakeup() const override { return next_start_; }

private:
  struct Booked {
    Entry entry;
    Booking booking;
  };

  void book_newcomers() {
    if (booked_.size() == controller_.queue.size() && controller_.left_queue.empty()) return;
    for (const Entry& queued : controller_.queue.heads()) {
      if (is_booked_[queued.job] || !controller_.is_live(queued)) continue;
      std::optional<Booked> best;
      for (int choice = 0; choice < std::ssize(controller_.status[queued.job].route->shapes); ++choice) {
        const std::optional<Entry> entry =
            choice == queued.choice ? queued : entry_for(controller_, queued.job, choice);
        if (!entry || is_limited(*entry)) continue;
        auto booking = plan_->earliest(*entry, best ? best->booking.when.from : never);
        if (booking && (!best || booking->when.from < best->booking.when.from)) best = {*entry, std::move(*booking)};
      }
      if (!best) continue;
      plan_->book(best->booking, 1);
      is_booked_[queued.job] = true;
      booked_.push_back(std::move(*best));
    }
  }

  void start_due_jobs() {
    next_start_ = never;
    std::erase_if(booked_, [&](Booked& booked) {
      if (booked.booking.when.from > controller_.now) {
        next_start_ = std::min(next_start_, booked.booking.when.from);
        return false;
      }
      plan_->book(booked.booking, -1);
      is_booked_[booked.entry.job] = false;
      start(booked.entry, booked.booking);
      return true;
    });
  }

  std::vector<Booked> booked_;
  std::vector<bool> is_booked_;
  Seconds next_start_ = never;
};

}  // namespace

std::unique_ptr<Strategy> make_conservative_strategy(Controller& controller, std::unique_ptr<Plan> plan) {
  return std::make_unique<Conservative>(controller, std::move(plan));
}

}  // namespace twinrack
