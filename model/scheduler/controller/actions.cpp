#include "model/scheduler/controller/actions.hpp"

#include <algorithm>
#include <functional>

#include "model/scheduler/controller/admission.hpp"
#include "model/scheduler/controller/eligibility.hpp"
#include "model/scheduler/controller/lifecycle.hpp"

namespace twinrack {
namespace {

using Verb = ChangeJobs::Verb;

bool is_pending(Phase phase) { return phase == Phase::Ineligible || phase == Phase::Queued; }

bool is_on(const Controller& controller, AttemptId attempt, const NodeSet& nodes) {
  return std::ranges::any_of(controller.shares_of(attempt),
                             [&](const Share& share) { return nodes.any_in(share.first_node, end_node(share)); });
}

/// Each call gives Slurm's error, or nothing if the command was carried out.
class Admin {
public:
  explicit Admin(Controller& controller) : controller_(controller) {}

  std::string operator()(const ChangeJobs& change) {
    const std::vector<JobIndex> jobs = matching(change.jobs);
    if (jobs.empty() && !change.jobs.ids.empty())
      return "Invalid job id specified: the job is over, or not yet submitted";
    std::string error;
    for (const JobIndex job : jobs) {
      if (std::string own = change_job(change, job); error.empty()) error = std::move(own);
    }
    return error;
  }

  std::string operator()(const ChangeNodes& change) {
    for (const NodeId node : change.nodes)
      controller_.availability.set_health(node, change.health, change.reason, controller_.now);
    if (change.health != NodeHealth::Down) return {};
    for (const JobIndex job : matching({.nodes = change.nodes})) requeue_job(controller_, job, JobState::NodeFail);
    return {};
  }

  std::string operator()(const ChangePartition& change) {
    const Partition* partition = controller_.cluster.find_partition(change.name);
    if (partition == nullptr) return "Invalid partition name specified";
    PartitionStatus& status = controller_.partitions[partition - controller_.cluster.partitions.data()];
    status.state = change.state.value_or(status.state);
    status.max_time = change.max_time.value_or(status.max_time);
    for (const JobIndex job : matching({.state = JobState::Pending})) withdraw_job(controller_, job);
    return {};
  }

  std::string operator()(const CreateReservation& create) {
    Reservation reservation = create.reservation;
    if (controller_.availability.find(reservation.name) >= 0) return "Duplicate reservation name";
    if (reservation.when.to <= controller_.now && create.repeat.value == 0) return "Invalid time specified";
    reservation.when.from = std::max(reservation.when.from, controller_.now);

    NodeSet taken(controller_.cluster.nodes.size());
    for (const Availability::Reserved& other : controller_.availability.reservations()) {
      if (!other.over && !other.reservation.maintenance && other.reservation.when.overlaps(reservation.when))
        taken |= other.nodes;
    }
    if (reservation.maintenance || create.overlap) taken = NodeSet(controller_.cluster.nodes.size());
    const NodeSet busy = busy_at(reservation.when.from);
    const auto is_taken = [&](NodeId node) { return taken.contains(node); };
    const auto is_busy = [&](NodeId node) { return busy.contains(node); };
    std::vector<NodeId>& nodes = reservation.nodes;
    if (create.node_count > 0) {
      std::erase_if(nodes,
                    [&](NodeId node) { return is_taken(node) || !controller_.availability.up().contains(node); });
      std::ranges::stable_partition(nodes, std::not_fn(is_busy));
      if (std::ssize(nodes) < create.node_count) return "Requested nodes are busy";
      nodes.resize(create.node_count);
      std::ranges::sort(nodes);
    }
    if (std::ranges::any_of(nodes, is_taken)) return "Requested reservation overlaps with another reservation";
    if (!create.ignore_jobs && std::ranges::any_of(nodes, is_busy)) {
      return "Requested nodes are busy: jobs may still run then; start later, or add Flags=IGNORE_JOBS";
    }
    controller_.availability.add(reservation, create.repeat);
    return {};
  }

  std::string operator()(const DeleteReservation& request) {
    const int reservation = controller_.availability.find(request.name);
    if (reservation < 0) return "Requested reservation is invalid";
    if (std::ranges::count(controller_.running, reservation, &Running::reservation) > 0)
      return "Requested reservation is in use";
    controller_.availability.remove(reservation, controller_.now);
    return {};
  }

private:
  NodeSet busy_at(Seconds moment) const {
    NodeSet busy(controller_.cluster.nodes.size());
    for (const Running& job : controller_.running) {
      if (job.expected_end <= moment) continue;
      for (const Share& share : controller_.shares_of(job)) busy.insert(share.first_node, end_node(share));
    }
    return busy;
  }

  std::vector<JobIndex> matching(const JobFilter& filter) {
    std::vector<JobIndex> jobs;
    for (const JobId id : filter.ids) {
      const std::span<const JobIndex> named = controller_.dependencies.with_id(id);
      jobs.insert(jobs.end(), named.begin(), named.end());
    }
    if (filter.ids.empty() && !filter.nodes.empty()) {
      for (const Running& job : controller_.running) jobs.push_back(job.job);
    } else if (filter.ids.empty()) {
      for (JobIndex job = 0; job < std::ssize(controller_.jobs) && controller_.jobs[job].submit <= controller_.now;
           ++job) {
        if (controller_.status[job].phase != Phase::Over) jobs.push_back(job);
      }
    }
    std::ranges::sort(jobs);
    jobs.erase(std::unique(jobs.begin(), jobs.end()), jobs.end());

    const NodeSet nodes(controller_.cluster.nodes.size(), filter.nodes);
    const auto differs = [](Symbol wanted, Symbol actual) { return !wanted.empty() && wanted != actual; };
    std::erase_if(jobs, [&](JobIndex job) {
      const JobStatus& status = controller_.status[job];
      if (status.phase == Phase::Unsubmitted || status.phase == Phase::Over) return true;
      const Attempt& attempt = controller_.attempt_of(job);
      return differs(filter.user, attempt.user) || differs(filter.account, attempt.account) ||
             differs(filter.partition, attempt.partition) || differs(filter.qos, attempt.qos) ||
             differs(filter.name, attempt.name) || filter.state.value_or(attempt.state) != attempt.state ||
             (!filter.nodes.empty() && !is_on(controller_, status.attempt, nodes));
    });
    return jobs;
  }

  void hold(JobIndex job, Reason hold) {
    JobStatus& status = controller_.status[job];
    status.hold = hold;
    if (!is_pending(status.phase)) return;
    if (hold != Reason::None) status.accruing_since = controller_.attempt_of(job).eligible = never;
    withdraw_job(controller_, job);
  }

  std::string change_job(const ChangeJobs& change, JobIndex job) {
    const Phase phase = controller_.status[job].phase;
    switch (change.verb) {
      case Verb::Cancel: end_job(controller_, job, JobState::Cancelled); break;
      case Verb::Hold: hold(job, Reason::JobHeldAdmin); break;
      case Verb::UserHold: hold(job, Reason::JobHeldUser); break;
      case Verb::Release: hold(job, Reason::None); break;
      case Verb::Requeue:
      case Verb::RequeueHold:
        if (is_pending(phase)) return "Job is pending execution";
        if (controller_.jobs[job].requeue == Choice::No && !controller_.jobs[job].recorded.may_overrun) {
          return "Requested operation is presently disabled: the job has --no-requeue";
        }
        requeue_job(controller_, job, JobState::Requeued, true);
        if (change.verb == Verb::RequeueHold) hold(job, Reason::JobHeldUser);
        break;
      case Verb::Suspend:
        if (phase != Phase::Running) return "Job is not running";
        suspend_job(controller_, job, no_attempt);
        break;
      case Verb::Resume:
        if (phase != Phase::Suspended) return "Job is not suspended";
        allow_resumption(controller_, job);
        break;
      case Verb::Update: return update(change, job);
    }
    return {};
  }

  std::string update(const ChangeJobs& change, JobIndex job) {
    JobStatus& status = controller_.status[job];
    if (!change.new_partition.empty() || !change.new_qos.empty()) {
      if (!is_pending(status.phase)) return "Job is no longer pending execution";
      const Symbol refusal = reroute_job(controller_, job, change.new_partition, change.new_qos);
      if (!refusal.empty()) return refusal.str();
    }
    if (change.time_limit) {
      // The attempt of a job that a snapshot found running has only what was left of its limit.
      const Attempt& attempt = controller_.attempt_of(job);
      const Seconds spent = attempt.started_by == StartedBy::Log ? controller_.jobs[job].seen.head_start : Seconds{};
      const Seconds limit = change.time_limit_sign == 0
                                ? *change.time_limit
                                : spent + attempt.time_limit + *change.time_limit * change.time_limit_sign;
      if (!(limit.value > 0)) return "Requested time limit is invalid";
      status.time_limit = limit;
      set_time_limit(controller_, job, std::max(limit - spent, Seconds{}));
    }
    status.nice = change.nice.value_or(status.nice);
    if (change.priority) {
      status.set_priority = *change.priority > 0 ? Priorities::rounded(*change.priority) : 0;
      hold(job, *change.priority > 0 ? Reason::None : Reason::JobHeldAdmin);
    }
    status.updated = true;
    withdraw_job(controller_, job);
    return {};
  }

  Controller& controller_;
};

}  // namespace

void apply_action(Controller& controller, const TimedAction& action) {
  const std::string error = std::visit(Admin(controller), action.action);
  if (!error.empty())
    controller.history.refused_commands.push_back(located(action.where, "Slurm refuses this command: " + error));
  controller.changed = controller.disturbed = true;
  controller.last_activity = controller.now;
}

}  // namespace twinrack
