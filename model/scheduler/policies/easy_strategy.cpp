#include <algorithm>
#include <utility>

#include "model/scheduler/policies/planning.hpp"

namespace twinrack {
namespace {

/// The first waiting job of each partition has a reservation; any other may start if it does not disturb one.
class Easy : public Planning {
public:
  Easy(Controller& controller, std::unique_ptr<Plan> plan) : Planning(controller, std::move(plan)) {}

  void schedule() override {
    if (!controller_.take_news()) return;
    main_pass_.run();
    plan_->advance();
    if (!start_over_if_disturbed()) follow_running_jobs();

    const Queue& queue = controller_.queue;
    const bool is_long = queue.heads().size() > long_queue && controller_.left_queue.empty() &&
                         controller_.availability.reservations().empty();
    if (!is_long && std::ranges::none_of(queue.heads(), [&](const Entry& entry) { return might_fit(entry); })) return;
    std::size_t in_lanes_without_head = queue.size();
    for (QueueWalk walk(queue); walk && controller_.books.free_cores() > 0;) {
      const Entry& entry = *walk;
      if (!controller_.is_live(entry)) {
        walk.next();
        continue;
      }
      const bool is_head = std::ranges::count(heads_, entry.lane, &Head::lane) == 0;
      std::optional<Booking> booking;
      if ((is_head || might_fit(entry)) && !is_limited(entry))
        booking = plan_->earliest(entry, is_head ? never : controller_.now);
      if (booking && booking->when.from > controller_.now) {
        plan_->book(*booking, 1);
        heads_.push_back({entry.lane, std::move(*booking)});
        in_lanes_without_head -= queue.in_lane(entry.lane);
        if (is_long && in_lanes_without_head == 0) {
          fill_gaps_after(entry);
          break;
        }
      } else if (booking && start(entry, *booking)) {
        in_lanes_without_head -= is_head ? 1 : 0;
        walk.next_after_erasing();
        continue;
      }
      walk.skip_line();
    }
    for (const Head& head : heads_) plan_->book(head.booking, -1);
    heads_.clear();
  }

private:
  static constexpr std::size_t long_queue = 200;

  bool might_fit(const Entry& entry) const { return entry.shape->least_cores <= controller_.books.free_cores(); }

  /// What the rest of the walk would do, once every lane has its reservation.
  void fill_gaps_after(Entry entry) {
    const auto fits = [&](const Entry& one) {
      return might_fit(one) && (controller_.owners_matter(one) || plan_->earliest(one, controller_.now));
    };
    while (const Entry* next = controller_.queue.heads_by_shape().first_that_fits(entry, fits)) {
      entry = *next;
      if (!controller_.is_live(entry) || is_limited(entry)) continue;
      if (auto booking = plan_->earliest(entry, controller_.now)) start(entry, *booking);
    }
  }

  struct Head {
    int lane = 0;
    Booking booking;
  };
  std::vector<Head> heads_;
};

}  // namespace

std::unique_ptr<Strategy> make_easy_strategy(Controller& controller, std::unique_ptr<Plan> plan) {
  return std::make_unique<Easy>(controller, std::move(plan));
}

}  // namespace twinrack
