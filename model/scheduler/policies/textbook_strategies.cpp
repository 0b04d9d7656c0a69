#include <algorithm>
#include <utility>

#include "model/scheduler/controller/eligibility.hpp"
#include "model/scheduler/controller/lifecycle.hpp"
#include "model/scheduler/policies/main_pass.hpp"
#include "model/scheduler/policies/plan.hpp"
#include "model/scheduler/policies/strategy.hpp"

namespace twinrack {
namespace {

/// Whether any free core serves any job, as on the machine of an SWF log.
bool is_processor_pool(const Controller& controller) {
  const Cluster& cluster = controller.cluster;
  const NodeGroup& group = cluster.group_of(0);
  const auto is_plain = [&](const Partition& partition) {
    const Mebibytes per_cpu = partition.memory.default_per_cpu;
    const bool has_memory =
        !cluster.slurm.memory_is_consumable || (per_cpu.value > 0 && per_cpu * group.cpus() <= group.memory);
    return has_memory && partition.nodes.size() == cluster.nodes.size() && !partition.whole_nodes &&
           !partition.exclusive_user && partition.min_nodes <= 1 && partition.max_nodes == no_limit &&
           partition.max_cpus_per_node == no_limit && partition.memory.max_per_cpu.value == 0;
  };
  const auto asks_only_cpus = [&](const Job& job) {
    ResourceRequest plain{.tasks = job.resources.tasks};
    if (!cluster.slurm.memory_is_consumable && job.resources.memory_per == MemoryPer::Cpu) {
      plain.memory_per = MemoryPer::Cpu;
      plain.memory = job.resources.memory;
    }
    return job.resources == plain;
  };
  return cluster.groups.size() == 1 && cluster.switches.empty() && !controller.availability.restricts() &&
         std::ranges::all_of(cluster.partitions, is_plain) && std::ranges::all_of(controller.jobs, asks_only_cpus);
}

class Fcfs : public Strategy {
public:
  explicit Fcfs(Controller& controller) : controller_(controller), main_pass_(controller) {}

  void schedule() override {
    if (controller_.take_news()) main_pass_.run();
  }

private:
  Controller& controller_;
  MainPass main_pass_;
};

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

std::unique_ptr<Strategy> make_textbook_strategy(Controller& controller, bool has_actions) {
  if (controller.policy == Policy::Fcfs) return std::make_unique<Fcfs>(controller);
  auto plan =
      !has_actions && is_processor_pool(controller) ? make_processor_plan(controller) : make_node_plan(controller);
  if (controller.policy == Policy::Easy) return std::make_unique<Easy>(controller, std::move(plan));
  return std::make_unique<Conservative>(controller, std::move(plan));
}

}  // namespace twinrack
