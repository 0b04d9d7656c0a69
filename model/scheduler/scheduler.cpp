#include "model/scheduler/scheduler.hpp"

#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>

#include "model/scheduler/controller/actions.hpp"
#include "model/scheduler/controller/admission.hpp"
#include "model/scheduler/controller/eligibility.hpp"
#include "model/scheduler/controller/lifecycle.hpp"
#include "model/scheduler/policies/strategy.hpp"

namespace twinrack {
namespace {

/// Of the jobs that were accepted.
std::vector<std::string_view> unknown_qos_in_use(const Controller& controller) {
  std::vector<std::string_view> names;
  if (controller.directory.unknown_qos().empty()) return names;
  std::unordered_set<Symbol> used;
  for (const Attempt& attempt : controller.history.attempts) {
    if (attempt.state != JobState::Rejected) used.insert(attempt.qos);
  }
  for (const Qos& qos : controller.directory.unknown_qos()) {
    if (used.contains(qos.name)) names.emplace_back(qos.name.str());
  }
  constexpr std::size_t most_listed = 8;
  if (names.size() > most_listed) {
    names.resize(most_listed);
    names.emplace_back("...");
  }
  return names;
}

}  // namespace

Scheduler::Scheduler(const Cluster& cluster, std::span<const Job> jobs, const Options& options)
    : controller_(std::make_unique<Controller>(cluster, jobs, options.policy, options.calendar, options.known_user)),
      strategy_(options.policy == Policy::Slurm ? make_slurm_strategy(*controller_, options.exhaustive)
                                                : make_textbook_strategy(*controller_, options.has_actions)) {
  controller_->on_end = options.on_end;
  // A command can name a job that is yet to come.
  if (options.has_actions) controller_->status.resize(jobs.size());
}

Scheduler::~Scheduler() = default;

void Scheduler::advance_to(Seconds now) {
  Controller& controller = *controller_;
  controller.now = now;
  if (now < next_reservation_change_) return;
  controller.availability.advance_to(now);
  controller.changed = controller.disturbed = true;
}

void Scheduler::submit(JobIndex job) {
  Controller& controller = *controller_;
  submit_job(controller, job);
  if (controller.on_end && controller.attempt_of(job).state == JobState::Rejected)
    controller.on_end(job, controller.now);
}

void Scheduler::finished(JobIndex job, JobState state) {
  controller_->jobs[job].on_login_node ? end_attempt(*controller_, job, state) : end_job(*controller_, job, state);
}

void Scheduler::apply(const TimedAction& action) { apply_action(*controller_, action); }

std::span<const Decision> Scheduler::decide() {
  kill_overdue_jobs(*controller_);
  return decide_starts();
}

std::span<const Decision> Scheduler::decide_starts() {
  Controller& controller = *controller_;
  if (controller.disturbed && !controller.availability.reservations().empty())
    withdraw_from_closed_reservations(controller);
  do {
    if (controller.changed) resume_jobs(controller);
    review_jobs(controller);
    strategy_->schedule();
  } while (controller.changed || !controller.left_queue.empty() || !controller.to_review.empty());
  if (controller.policy == Policy::Slurm || controller.policy == Policy::Fcfs) controller.disturbed = false;

  next_reservation_change_ = controller.availability.next_change(controller.now);
  decided_.clear();
  decided_.swap(controller.decisions);
  return decided_;
}

Seconds Scheduler::next_wakeup() const {
  const Controller& controller = *controller_;
  Seconds next = strategy_->next_wakeup();
  if (!controller.timers.empty()) next = std::min(next, Seconds{controller.timers.top().first});
  if (const Running* job = controller.running.next_to_kill()) next = std::min(next, job->kill_at);
  if (next_reservation_change_ != never && !controller.queue.empty()) {
    next = std::min(next, controller.availability.next_change(
                              controller.now, controller.last_activity + Availability::patience_with_repeats));
  }
  return next;
}

Seconds Scheduler::last_activity() const { return controller_->last_activity; }

std::vector<std::string> Scheduler::notes() const {
  std::vector<std::string> notes(controller_->notes.begin(), controller_->notes.end());
  if (const std::vector<std::string_view> names = unknown_qos_in_use(*controller_); !names.empty()) {
    notes.push_back(
        fmt::format("jobs name a QOS that is not defined ({}), so no QOS limit or priority applies to them. "
                    "Give the output of `sacctmgr show qos -P` with --accounts",
                    fmt::join(names, ", ")));
  }
  return notes;
}

History& Scheduler::history() { return controller_->history; }

}  // namespace twinrack
