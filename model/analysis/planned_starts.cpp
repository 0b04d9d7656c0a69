#include "model/analysis/planned_starts.hpp"

#include <algorithm>

#include "model/scheduler/controller/admission.hpp"
#include "model/scheduler/controller/eligibility.hpp"
#include "model/scheduler/controller/lifecycle.hpp"
#include "model/scheduler/policies/backfill.hpp"
#include "model/scheduler/policies/plan.hpp"

namespace twinrack {
namespace {

/// A run holds no accounts, and its jobs have all been admitted.
Cluster without_gatekeeping(Cluster cluster) {
  cluster.slurm.enforce_limits = cluster.slurm.enforce_associations = cluster.slurm.enforce_qos = false;
  for (Partition& partition : cluster.partitions) {
    partition.state = PartitionState::Up;
    partition.max_time = never;
    partition.allow_accounts = partition.deny_accounts = partition.allow_qos = partition.deny_qos = {};
  }
  return cluster;
}

bool waits_for_nodes(Reason reason) {
  return reason == Reason::None || reason == Reason::Priority || reason == Reason::Resources ||
         reason == Reason::ReqNodeNotAvail;
}

Job job_like(const Attempt& attempt, const History& history) {
  return {.id = attempt.id,
          .name = attempt.name,
          .user = attempt.user,
          .account = attempt.account,
          .partition = attempt.partition,
          .reservation = attempt.reservation,
          .resources = history.requests[attempt.request],
          .submit = attempt.submit,
          .time_limit = attempt.time_limit,
          .recorded = {.is_logged = true}};
}

void restore_nodes(Controller& controller, const Playback& playback, Seconds moment) {
  const History& history = playback.run().history;
  for (NodeId node = 0; node < std::ssize(controller.cluster.nodes); ++node)
    controller.availability.set_health(node, NodeHealth::Up, {}, moment);
  for (const int index : playback.outages_at(moment))
    controller.availability.set_health(history.outages[index].node, history.outages[index].health, {}, moment);
  for (const Reservation& reservation : history.reservations) {
    if (reservation.when.to > moment) controller.availability.add(reservation, {});
  }
}

void restore_running(Controller& controller, JobIndex job, const Playback& playback, AttemptId id, Seconds moment) {
  const Attempt& attempt = playback.attempt(id);
  Seconds stood_still;
  for (const Interruption& stop : playback.interruptions_of(id)) {
    if (stop.suspended && stop.when.from < moment) stood_still += std::min(stop.when.to, moment) - stop.when.from;
  }
  controller.now = moment;
  submit_job(controller, job);
  if (controller.status[job].phase == Phase::Over) return;
  controller.status[job].accruing_since = attempt.submit;
  const std::optional<Entry> entry = entry_for(controller, job, 0);
  if (!entry) return;
  controller.queue.insert(*entry);
  controller.now = attempt.start + stood_still;
  start_job(controller, *entry, playback.run().history.shares_of(attempt), attempt.started_by);
  controller.now = moment;
  if (playback.is_suspended(id, moment)) suspend_job(controller, job, no_attempt);
}

std::vector<Promise> plan_as_slurm(Controller& controller) {
  std::vector<Promise> promises;
  controller.decisions.clear();
  Backfill(controller, true).run(&promises);
  // These would start in the next cycle.
  for (const Decision decision : controller.decisions) {
    if (decision.kind != Decision::Kind::Start) continue;
    const std::span<const Share> shares = controller.shares_of(decision.attempt);
    promises.push_back(
        {decision.job, {controller.now, controller.status[decision.job].expected_end}, {shares.begin(), shares.end()}});
  }
  std::ranges::sort(promises, {}, &Promise::attempt);
  return promises;
}

std::vector<Promise> plan_by_the_book(Controller& controller) {
  const std::unique_ptr<Plan> plan = make_node_plan(controller);
  plan->clear();
  for (const Running& job : controller.running)
    plan->book(controller.shares_of(job.attempt), {controller.now, job.expected_end}, 1);
  std::vector<Promise> promises;
  std::vector<int> lanes_with_a_head;
  for (const Entry& entry : controller.queue.entries()) {
    if (controller.policy == Policy::Easy && std::ranges::count(lanes_with_a_head, entry.lane) > 0) continue;
    const std::optional<Booking> booking = plan->earliest(entry, never);
    if (!booking) continue;
    plan->book(*booking, 1);
    lanes_with_a_head.push_back(entry.lane);
    promises.push_back({entry.job, booking->when, {booking->shares.begin(), booking->shares.end()}});
  }
  return promises;
}

}  // namespace

std::vector<Promise> planned_starts(const Playback& playback, Seconds moment, std::size_t depth) {
  const Run& run = playback.run();
  if (run.policy == Policy::Fcfs || (run.policy == Policy::Slurm && !run.cluster.slurm.scheduler.backfill)) return {};
  std::vector<AttemptId> waiting = playback.queue_at(moment);
  std::erase_if(waiting, [&](AttemptId id) { return !waits_for_nodes(playback.wait_at(id, moment).reason); });
  if (waiting.empty()) return {};
  waiting.resize(std::min(waiting.size(), depth));

  std::vector<AttemptId> attempts = playback.allocated_at(moment);
  const auto running = static_cast<JobIndex>(attempts.size());
  attempts.insert(attempts.end(), waiting.begin(), waiting.end());
  std::vector<Job> jobs;
  jobs.reserve(attempts.size());
  for (const AttemptId id : attempts) {
    Job& job = jobs.emplace_back(job_like(playback.attempt(id), run.history));
    // Running tasks of an array must not count as siblings of the waiting ones.
    if (std::ssize(jobs) <= running) job.id = {-std::ssize(jobs)};
  }

  const Cluster cluster = without_gatekeeping(run.cluster);
  Controller controller(cluster, jobs, run.policy, run.calendar);
  restore_nodes(controller, playback, moment);
  for (JobIndex job = 0; job < running; ++job) restore_running(controller, job, playback, attempts[job], moment);
  controller.now = moment;
  for (JobIndex job = running; job < std::ssize(jobs); ++job) {
    submit_job(controller, job);
    controller.status[job].set_priority = static_cast<std::uint32_t>(std::ssize(jobs) - job);
  }
  review_jobs(controller);

  std::vector<Promise> promises =
      run.policy == Policy::Slurm ? plan_as_slurm(controller) : plan_by_the_book(controller);
  for (Promise& promise : promises) promise.attempt = attempts[promise.attempt];
  return promises;
}

}  // namespace twinrack
