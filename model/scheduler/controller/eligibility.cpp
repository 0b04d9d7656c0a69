#include "model/scheduler/controller/eligibility.hpp"

#include <algorithm>
#include <utility>

#include "model/scheduler/controller/admission.hpp"
#include "model/scheduler/controller/lifecycle.hpp"
#include "model/scheduler/controller/queue_walk.hpp"
#include "model/scheduler/controller/takeover.hpp"

namespace twinrack {
namespace {

void tidy_queue(Controller& controller) {
  if (!controller.left_queue.empty()) {
    controller.queue.erase_left(controller.left_queue,
                                [&](JobIndex job) { return controller.status[job].phase != Phase::Queued; });
    controller.left_queue.clear();
  }
  if (!controller.priorities.changes_with_time()) return;
  const Seconds calculated = controller.priorities.last_calculation(controller.now);
  if (std::exchange(controller.priorities_calculated, calculated) == calculated) return;
  controller.reordered |= controller.queue.reprioritise() || controller.cluster.slurm.scheduler.bf_min_prio_reserve > 0;
}

bool dependency_is_met(Controller& controller, JobIndex job) {
  using Kind = Dependencies::Verdict::Kind;
  const Job& request = controller.jobs[job];
  if (request.dependency.empty() || controller.status[job].accruing_since != never ||
      controller.attempt_of(job).number > 1)
    return true;
  const Dependencies::Verdict verdict = controller.dependencies.check(job, controller.now);
  if (verdict.kind == Kind::Met) return true;

  if (verdict.ask_again != never) controller.timers.emplace(verdict.ask_again.value, job);
  controller.wait(job, verdict.kind == Kind::Never ? Reason::DependencyNeverSatisfied : Reason::Dependency,
                  verdict.blocker, request.dependency);
  const bool kill = request.kill_on_invalid_dependency == Choice::SiteDefault
                        ? controller.cluster.slurm.scheduler.kill_invalid_depend
                        : request.kill_on_invalid_dependency == Choice::Yes;
  if (verdict.kind == Kind::Never && kill) end_job(controller, job, JobState::Cancelled);
  return false;
}

bool time_has_come(Controller& controller, JobIndex job) {
  const JobStatus& status = controller.status[job];
  if (status.begin > controller.now) {
    controller.wait(job, Reason::BeginTime);
    controller.timers.emplace(status.begin.value, job);
    return false;
  }
  if (status.reservation < 0) return true;
  const Availability::Reserved& reserved = controller.availability.reservations()[status.reservation];
  if (!reserved.over && reserved.reservation.when.contains(controller.now)) return true;
  controller.wait(job, Reason::Reservation, -1, reserved.reservation.name);
  if (!reserved.over && controller.now < controller.last_activity + Availability::patience_with_repeats)
    controller.timers.emplace(reserved.reservation.when.from.value, job);
  return false;
}

bool has_array_slot(Controller& controller, JobIndex job) {
  const Job& request = controller.jobs[job];
  JobStatus& status = controller.status[job];
  if (request.array_throttle == 0 || status.has_array_slot) return true;
  Controller::Throttle& throttle = controller.throttles[request.id.number];
  status.has_array_slot = throttle.active < request.array_throttle;
  if (status.has_array_slot) {
    ++throttle.active;
  } else {
    throttle.waiting.push_back(job);
    controller.wait(job, Reason::JobArrayTaskLimit);
  }
  return status.has_array_slot;
}

void enqueue(Controller& controller, JobIndex job) {
  JobStatus& status = controller.status[job];
  Attempt& attempt = controller.attempt_of(job);
  if (attempt.eligible == never) attempt.eligible = controller.last_enqueued = controller.now;
  const std::vector<Shape>& shapes = status.route->shapes;
  for (int choice = 0; choice < std::ssize(shapes); ++choice) {
    const std::optional<Entry> entry = entry_for(controller, job, choice);
    if (!entry) continue;
    controller.queue.insert(*entry);
    // The later tasks of an array can start only where the first does.
    if (controller.arrived.empty() || !are_siblings(controller.arrived.back(), *entry))
      controller.arrived.push_back(*entry);
    if (std::exchange(status.phase, Phase::Queued) == Phase::Queued) continue;
    controller.unsettled.push_back(job);
    if (controller.jobs[job].recorded.already_running && start_as_recorded(controller, *entry)) return;
  }
  if (status.phase != Phase::Queued) {
    const Reason obstacle = partition_obstacle(controller, job, shapes.front(), *status.owner);
    controller.wait(job, obstacle == Reason::None ? Reason::PartitionConfig : obstacle);
  }
}

void review(Controller& controller, JobIndex job) {
  JobStatus& status = controller.status[job];
  const Job::Recorded& recorded = controller.jobs[job].recorded;
  if (recorded.cancelled_while_pending && status.phase != Phase::Over && recorded.end <= controller.now) {
    end_job(controller, job, JobState::Cancelled);
  }
  // A running job's timer marks the end of its exemption from preemption.
  controller.changed |= status.phase == Phase::Running;
  if (status.phase != Phase::Ineligible || status.reason == Reason::CancelledInLog) return;
  const Job::Seen& seen = controller.jobs[job].seen;
  if (seen.at != never && take_over(controller, job)) return;
  const bool is_taken_over_now = takeover_time(controller.jobs[job]) == controller.now;

  if (status.hold != Reason::None) {
    controller.wait(job, status.hold, -1, {}, is_taken_over_now ? seen.blocked : Symbol());
  } else if (dependency_is_met(controller, job) && time_has_come(controller, job)) {
    const Seconds age = is_taken_over_now ? seen.head_start : Seconds{};
    status.accruing_since = std::min(status.accruing_since, controller.now - age);
    if (has_array_slot(controller, job)) enqueue(controller, job);
    return;
  }
  free_array_slot(controller, job);
}

}  // namespace

std::optional<Entry> entry_for(Controller& controller, JobIndex job, int choice) {
  const Shape& shape = controller.status[job].route->shapes[choice];
  const Owner& owner = owner_in(controller, job, shape);
  if (!shape.impossible.empty() || !owner.member.refusal.empty() ||
      partition_obstacle(controller, job, shape, owner) != Reason::None) {
    return std::nullopt;
  }
  return unchecked_entry(controller, job, choice);
}

Entry unchecked_entry(Controller& controller, JobIndex job, int choice) {
  const JobStatus& status = controller.status[job];
  const Job& request = controller.jobs[job];
  const Shape& shape = status.route->shapes[choice];
  const Owner& owner = owner_in(controller, job, shape);
  const SlurmSettings& slurm = controller.cluster.slurm;
  const Seconds submit = controller.attempt_of(job).submit;
  Entry entry{
      .submit = submit,
      .first_sibling = status.first_sibling,
      .choice = static_cast<std::int16_t>(choice),
      .has_no_siblings = status.updated || !request.id.is_array_task(),
      .job = job,
      .lane = status.reservation < 0 ? shape.partition
                                     : static_cast<int>(controller.partitions.size()) + status.reservation,
      .shape = &shape,
      .owner = &owner,
      .time_limit = time_limit_in(controller, job, shape, owner),
      .accruing_since = slurm.priority.accrue_always ? std::min(submit, status.accruing_since) : status.accruing_since,
      .reservation = status.reservation};
  if (request.time_min.value > 0)
    entry.time_limit = std::min(entry.time_limit, controller.partitions[shape.partition].max_time);
  entry.duration = planned_duration(controller, job, entry.time_limit);
  entry.least_duration = request.time_min.value > 0 ? std::min(request.time_min, entry.duration) : entry.duration;
  if (controller.policy != Policy::Slurm) return entry;

  constexpr int tiers = 1 << 16;
  constexpr int in_reservation = 1 << 30;
  entry.precedence = (status.reservation >= 0 ? in_reservation : 0) +
                     controller.preemption_rank[owner.member.qos] * tiers +
                     std::min(controller.cluster.partitions[shape.partition].priority_tier, tiers - 1);
  entry.priority_is_set = status.set_priority > 0;
  entry.fixed_priority = entry.priority_is_set
                             ? status.set_priority
                             : controller.priorities.base() + Priorities::sum(controller.priorities.fixed_parts(
                                                                  owner.member, shape, entry.time_limit, status.nice));
  entry.priority = controller.priority_of(entry);
  return entry;
}

void record_priority(Controller& controller, const Entry& entry) {
  Priorities& priorities = controller.priorities;
  if (!priorities.weighted()) return;
  const JobStatus& status = controller.status[entry.job];
  PriorityParts parts;
  if (!entry.priority_is_set) {
    parts = priorities.fixed_parts(entry.owner->member, *entry.shape, entry.time_limit, status.nice);
    parts.age = static_cast<float>(priorities.age(entry.accruing_since, controller.priorities_calculated));
    parts.fair_share = static_cast<float>(priorities.fair_share(entry.owner->member.association, controller.now));
  }
  controller.history.priorities.push_back({controller.now, status.attempt, static_cast<double>(entry.priority), parts});
}

void free_array_slot(Controller& controller, JobIndex job) {
  JobStatus& status = controller.status[job];
  if (controller.jobs[job].array_throttle == 0) return;
  Controller::Throttle& throttle = controller.throttles[controller.jobs[job].id.number];
  if (std::exchange(status.has_array_slot, false)) --throttle.active;
  while (throttle.active < controller.jobs[job].array_throttle && !throttle.waiting.empty()) {
    const JobIndex next = throttle.waiting.front();
    throttle.waiting.pop_front();
    JobStatus& waiting = controller.status[next];
    if (waiting.phase != Phase::Ineligible || waiting.has_array_slot) continue;
    waiting.has_array_slot = true;
    ++throttle.active;
    controller.to_review.push_back(next);
  }
}

void withdraw_job(Controller& controller, JobIndex job) {
  JobStatus& status = controller.status[job];
  if (status.phase == Phase::Queued) {
    status.phase = Phase::Ineligible;
    controller.left_queue.push_back(job);
    controller.changed = controller.disturbed = true;
  }
  controller.to_review.push_back(job);
}

void withdraw_from_closed_reservations(Controller& controller) {
  const auto is_closed = [&](int reservation) {
    const Availability::Reserved& reserved = controller.availability.reservations()[reservation];
    return reserved.over || !reserved.reservation.when.contains(controller.now);
  };
  for (QueueWalk walk(controller.queue); walk;) {
    if (walk->reservation >= 0 && is_closed(walk->reservation)) {
      withdraw_job(controller, walk->job);
      walk.next();
    } else {
      walk.skip_line();
    }
  }
}

void review_jobs(Controller& controller) {
  for (; !controller.timers.empty() && controller.timers.top().first <= controller.now.value; controller.timers.pop()) {
    controller.to_review.push_back(controller.timers.top().second);
  }
  tidy_queue(controller);
  // By index: a review can add to the list.
  for (std::size_t i = 0; i < controller.to_review.size(); ++i)
    review(controller, controller.to_review[i]);  // NOLINT(modernize-loop-convert)
  controller.to_review.clear();
  if (!controller.left_queue.empty()) tidy_queue(controller);
}

}  // namespace twinrack
