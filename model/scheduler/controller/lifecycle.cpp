#include "model/scheduler/controller/lifecycle.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "model/base/hostlist.hpp"
#include "model/scheduler/controller/eligibility.hpp"

namespace twinrack {
namespace {

/// Slurm looks for jobs past their limit this often.
constexpr Seconds time_limit_check{30};
/// A requeued job waits until its old credential has expired.
constexpr Seconds requeue_delay{121};
constexpr Seconds longest_plan = day * 36'500;

void keep_running(Controller& controller, const Running& job) {
  controller.status[job.job].expected_end = job.expected_end;
  controller.running.insert(job);
}

Running take_running(Controller& controller, JobIndex job) {
  return controller.running.remove(controller.status[job].expected_end, job);
}

/// Sets when the job is expected to end and when it is killed, if its time limit counts from `start`.
void set_deadlines(const Controller& controller, Running& job, Seconds start, Seconds time_limit) {
  job.expected_end = start + planned_duration(controller, job.job, time_limit);
  job.kill_at = controller.jobs[job.job].recorded.may_overrun
                    ? never
                    : start + time_limit + controller.cluster.slurm.over_time_limit;
  if (job.reservation >= 0) {
    const Seconds closes = controller.availability.reservations()[job.reservation].reservation.when.to;
    job.expected_end = std::min(job.expected_end, closes);
    job.kill_at = std::min(job.kill_at, closes);
  }
  if (controller.policy == Policy::Slurm) job.kill_at = time_limit_check * std::ceil(job.kill_at / time_limit_check);
}

Seconds time_suspended(const Controller& controller, AttemptId attempt) {
  Seconds total;
  const Seconds start = controller.history.attempts[attempt].start;
  const std::vector<Interruption>& all = controller.history.interruptions;
  for (auto past = all.rbegin(); past != all.rend() && past->when.from >= start; ++past) {
    if (past->attempt == attempt) total += std::min(past->when.to, controller.now) - past->when.from;
  }
  return total;
}

void count_usage(Controller& controller, const Running& job, int sign) {
  controller.priorities.count_usage(job.owner->member, controller.cluster.partitions[job.shape->partition],
                                    controller.history.attempts[job.attempt].tres, sign, controller.now);
}

void count_running(Controller& controller, const Running& job, int sign) {
  job.owner->limits.count_running(controller.shares_of(job), sign);
  controller.partitions[job.shape->partition].running_jobs += sign;
  controller.running_in_qos[job.owner->member.qos] += sign;
  controller.exclusive_users_running += job.shape->exclusive_user ? sign : 0;
  if (controller.policy == Policy::Easy || controller.policy == Policy::Conservative) {
    controller.changes.push_back({job.attempt, job.expected_end, sign > 0});
  }
}

void close_suspension(Controller& controller, JobIndex job) {
  const auto suspension = std::ranges::find(controller.suspensions, job, &Controller::Suspension::job);
  controller.history.interruptions[suspension->record].when.to = controller.now;
  controller.suspensions.erase(suspension);
  controller.changed = controller.disturbed = true;
}

}  // namespace

void end_attempt(Controller& controller, JobIndex job, JobState state) {
  JobStatus& status = controller.status[job];
  if (status.phase == Phase::Running || status.phase == Phase::Suspended) {
    const Running running = take_running(controller, job);
    controller.release(running, controller.books);
    count_running(controller, running, -1);
    if (status.phase == Phase::Running) {
      count_usage(controller, running, -1);
    } else {
      close_suspension(controller, job);
    }
    controller.decisions.push_back({Decision::Kind::Kill, job});
  }
  if (status.phase == Phase::Queued) controller.left_queue.push_back(job);
  Attempt& attempt = controller.attempt_of(job);
  attempt.state = state;
  attempt.end = controller.last_activity = controller.now;
  controller.changed = true;
}

Seconds planned_duration(const Controller& controller, JobIndex job, Seconds time_limit) {
  if (controller.policy == Policy::Slurm) return std::min(time_limit, longest_plan);
  // A textbook reservation is a promise, so these plans allow for all the time that the job can hold its nodes.
  const Job& request = controller.jobs[job];
  return std::min(longest_plan, request.recorded.may_overrun ? std::max(time_limit, request.runtime)
                                                             : time_limit + controller.cluster.slurm.over_time_limit);
}

void start_job(Controller& controller, Entry entry, std::span<const Share> placement, StartedBy by) {
  JobStatus& status = controller.status[entry.job];
  controller.queue.erase(entry);
  if (status.route->shapes.size() > 1) controller.left_queue.push_back(entry.job);
  if (controller.jobs[entry.job].recorded.cancelled_while_pending) {
    status.phase = Phase::Ineligible;
    controller.wait(entry.job, Reason::CancelledInLog);
    return;
  }

  History& history = controller.history;
  Attempt& attempt = controller.attempt_of(entry.job);
  attempt.state = JobState::Running;
  attempt.start = controller.last_activity = controller.now;
  attempt.started_by = by;
  attempt.partition = controller.cluster.partitions[entry.shape->partition].name;
  attempt.time_limit = entry.time_limit;
  attempt.tres = tres_of(placement);
  attempt.first_share = static_cast<int>(history.shares.size());
  attempt.share_count = static_cast<int>(placement.size());
  history.shares.insert(history.shares.end(), placement.begin(), placement.end());
  if (attempt.start == attempt.submit) attempt.reason = {};
  if (attempt.start > attempt.eligible || controller.samples_every_start) record_priority(controller, entry);

  Running running{.job = entry.job,
                  .attempt = status.attempt,
                  .shape = entry.shape,
                  .owner = entry.owner,
                  .first_share = attempt.first_share,
                  .share_count = attempt.share_count,
                  .reservation = entry.reservation};
  for (const Share& share : placement) running.cores += std::int64_t{share.cores} * share.node_count;
  set_deadlines(controller, running, controller.now, entry.time_limit);
  keep_running(controller, running);
  status.phase = Phase::Running;
  controller.books.take(placement);
  count_running(controller, running, 1);
  count_usage(controller, running, 1);
  controller.dependencies.on_start(entry.job, controller.now, controller.to_review);
  controller.decisions.push_back({Decision::Kind::Start, entry.job, status.attempt});

  const Seconds exempt = controller.cluster.slurm.preempt_exempt_time;
  if (exempt.value > 0 && exempt < entry.time_limit)
    controller.timers.emplace((controller.now + exempt).value, entry.job);
}

bool start_as_recorded(Controller& controller, const Entry& entry) {
  NodeSet scratch;
  const NodeSet& usable = controller.usable_nodes(entry, {controller.now, controller.now + entry.duration}, scratch);
  NodeSet recorded(controller.cluster.nodes.size());
  try {
    for (const std::string& name : expand_hostlist(controller.jobs[entry.job].recorded.nodes.str())) {
      if (const auto node = controller.cluster.find_node(name)) recorded.insert(*node, *node + 1);
    }
  } catch (const InputError&) {
    // A list that sacct cut short names no nodes.
  }
  recorded &= usable;
  Placement placement;
  if (!controller.selector.select(*entry.shape, controller.books, recorded, placement) &&
      !controller.selector.select(*entry.shape, controller.books, usable, placement)) {
    return false;
  }
  start_job(controller, entry, placement, StartedBy::Log);
  controller.changed = controller.disturbed = true;
  return true;
}

void end_job(Controller& controller, JobIndex job, JobState state) {
  end_attempt(controller, job, state);
  JobStatus& status = controller.status[job];
  status.phase = Phase::Over;
  status.owner->limits.count_submitted(-1);
  controller.dependencies.on_end(job, state, controller.now, controller.to_review);
  free_array_slot(controller, job);
  if (controller.on_end) controller.on_end(job, controller.now);
}

void requeue_job(Controller& controller, JobIndex job, JobState state, bool insists) {
  const Choice choice = controller.jobs[job].requeue;
  const bool allowed = choice == Choice::SiteDefault ? controller.cluster.slurm.job_requeue : choice == Choice::Yes;
  const Attempt last = controller.attempt_of(job);
  if (!(allowed || insists) || last.number == std::numeric_limits<decltype(last.number)>::max()) {
    end_job(controller, job, state);
    return;
  }
  end_attempt(controller, job, state);
  JobStatus& status = controller.status[job];
  status.attempt = static_cast<AttemptId>(controller.history.attempts.size());
  controller.history.attempts.push_back({.id = last.id,
                                         .name = last.name,
                                         .user = last.user,
                                         .account = last.account,
                                         .partition = last.partition,
                                         .qos = last.qos,
                                         .reservation = last.reservation,
                                         .submit = controller.now,
                                         .time_limit = last.time_limit,
                                         .tres = status.route->shapes.front().least,
                                         .request = last.request,
                                         .number = static_cast<std::int16_t>(last.number + 1)});
  status.phase = Phase::Ineligible;
  status.begin = controller.now + requeue_delay;
  status.accruing_since = never;
  status.reason = Reason::None;
  status.last_wait = -1;
  controller.dependencies.on_requeue(job);
  controller.to_review.push_back(job);
}

void kill_overdue_jobs(Controller& controller) {
  for (const Running* job = nullptr;
       (job = controller.running.next_to_kill()) != nullptr && job->kill_at <= controller.now;) {
    if (job->preemptor == no_attempt) {
      end_job(controller, job->job, JobState::Timeout);
    } else {
      preempt_job(controller, job->job, job->preemptor);
    }
  }
}

void set_time_limit(Controller& controller, JobIndex job, Seconds time_limit) {
  Attempt& attempt = controller.attempt_of(job);
  attempt.time_limit = time_limit;
  controller.changed = controller.disturbed = true;
  if (controller.status[job].phase != Phase::Running) return;
  Running running = take_running(controller, job);
  running.preemptor = no_attempt;
  set_deadlines(controller, running, attempt.start + time_suspended(controller, running.attempt), time_limit);
  keep_running(controller, running);
}

void set_preemptor(Controller& controller, JobIndex job, AttemptId preemptor, Seconds deadline) {
  Running running = take_running(controller, job);
  running.preemptor = preemptor;
  running.kill_at = std::min(running.kill_at, deadline);
  running.expected_end = std::min(running.expected_end, running.kill_at);
  keep_running(controller, running);
}

PreemptMode preempt_mode_of(const Controller& controller, const Running& job) {
  const SlurmSettings& slurm = controller.cluster.slurm;
  if (slurm.preempt_type == PreemptType::Qos) {
    return controller.directory.qos()[job.owner->member.qos].preempt_mode.value_or(slurm.preempt_mode);
  }
  return controller.cluster.partitions[job.shape->partition].preempt_mode;
}

void preempt_job(Controller& controller, JobIndex job, AttemptId preemptor) {
  const JobStatus& status = controller.status[job];
  const PreemptMode mode = preempt_mode_of(controller, controller.running.find(status.expected_end, job));
  if (mode == PreemptMode::Suspend) {
    if (status.phase == Phase::Running) suspend_job(controller, job, preemptor);
    return;
  }
  controller.history.interruptions.push_back({status.attempt, preemptor, {controller.now}});
  if (mode == PreemptMode::Requeue) {
    requeue_job(controller, job, JobState::Preempted);
  } else {
    end_job(controller, job, JobState::Preempted);
  }
}

void suspend_job(Controller& controller, JobIndex job, AttemptId by) {
  Running running = take_running(controller, job);
  running.kill_at = never;
  keep_running(controller, running);
  count_usage(controller, running, -1);
  if (by == no_attempt) controller.books.release_cores(controller.shares_of(running));
  controller.suspensions.push_back({job, controller.history.interruptions.size(), by == no_attempt});
  controller.history.interruptions.push_back({running.attempt, by, {controller.now}, true});
  controller.status[job].phase = Phase::Suspended;
  controller.attempt_of(job).state = JobState::Suspended;
  controller.decisions.push_back({Decision::Kind::Suspend, job});
  controller.changed = controller.disturbed = true;
}

void allow_resumption(Controller& controller, JobIndex job) {
  const auto suspension = std::ranges::find(controller.suspensions, job, &Controller::Suspension::job);
  if (std::exchange(suspension->by_admin, false))
    controller.books.take_cores(controller.shares_of(controller.status[job].attempt));
}

void resume_jobs(Controller& controller) {
  if (controller.suspensions.empty()) return;
  Books unused = controller.books;
  std::vector<JobIndex> candidates;
  for (const Controller::Suspension& suspension : controller.suspensions) {
    if (suspension.by_admin) continue;
    unused.release_cores(controller.shares_of(controller.status[suspension.job].attempt));
    // The last to be suspended may itself have suspended the others.
    candidates.insert(candidates.begin(), suspension.job);
  }
  for (const JobIndex job : candidates) {
    JobStatus& status = controller.status[job];
    const std::span<const Share> shares = controller.shares_of(status.attempt);
    Placement cores;
    for (const Share& share : shares) cores.push_back({share.first_node, share.node_count, share.cores});
    if (!unused.holds(cores)) continue;
    unused.take_cores(shares);
    close_suspension(controller, job);
    status.phase = Phase::Running;
    controller.attempt_of(job).state = JobState::Running;
    set_time_limit(controller, job, controller.attempt_of(job).time_limit);
    count_usage(controller, controller.running.find(status.expected_end, job), 1);
    controller.decisions.push_back({Decision::Kind::Resume, job});
  }
}

}  // namespace twinrack
