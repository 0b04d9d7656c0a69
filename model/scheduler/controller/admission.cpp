#include "model/scheduler/controller/admission.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "model/base/slurm_time.hpp"
#include "model/base/text.hpp"
#include "model/scheduler/controller/takeover.hpp"

namespace twinrack {
namespace {

bool lists(const std::vector<Symbol>& names, Symbol name) { return std::ranges::find(names, name) != names.end(); }

/// A list that names an account covers the accounts below it too.
bool lists_account(const Controller& controller, const std::vector<Symbol>& accounts,
                   const Directory::Membership& member) {
  const std::vector<Association>& associations = controller.directory.associations();
  for (int i = member.association; i >= 0; i = associations[i].parent) {
    if (lists(accounts, associations[i].account)) return true;
  }
  return lists(accounts, member.account);
}

bool has_access(const Controller& controller, const Partition& partition, const Directory::Membership& member) {
  const Symbol qos = controller.directory.qos()[member.qos].name;
  if (partition.allow_qos.empty() ? lists(partition.deny_qos, qos) : !lists(partition.allow_qos, qos)) return false;
  if (!partition.allow_accounts.empty()) return lists_account(controller, partition.allow_accounts, member);
  return partition.deny_accounts.empty() || !lists_account(controller, partition.deny_accounts, member);
}

std::string describe_obstacle(const Controller& controller, const Shape& shape, const Owner& owner, Reason obstacle) {
  const Partition& partition = controller.cluster.partitions[shape.partition];
  const PartitionStatus& status = controller.partitions[shape.partition];
  const std::string& name = partition.name.str();
  if (obstacle == Reason::PartitionTimeLimit) {
    return fmt::format("Requested time limit is invalid (missing or exceeds some limit): partition {} allows {}", name,
                       format_slurm_duration(status.max_time));
  }
  if (obstacle == Reason::PartitionNodeLimit) {
    return fmt::format("Node count specification invalid: partition {} gives a job {} to {}", name,
                       std::max(1, partition.min_nodes),
                       counted(std::min<long long>(partition.max_nodes, std::ssize(partition.nodes)), "node"));
  }
  if (has_access(controller, partition, owner.member)) {
    return fmt::format("More processors requested than permitted: partition {} has {}", name,
                       counted(status.cpus, "CPU"));
  }
  return fmt::format(
      "Invalid account or account/partition combination specified: partition {} is closed to this account or QOS",
      name);
}

/// Slurm's error for the job in one partition; empty if it would be accepted there.
std::string refusal_in(Controller& controller, JobIndex job, const Shape& shape, bool enforce_limits) {
  const Owner& owner = owner_in(controller, job, shape);
  if (!owner.member.refusal.empty()) return owner.member.refusal.str();
  const PartitionState state = controller.partitions[shape.partition].state;
  if (state == PartitionState::Drain || state == PartitionState::Inactive) {
    return "Required partition not available (inactive or drain)";
  }
  const Reason obstacle = partition_obstacle(controller, job, shape, owner);
  if (obstacle != Reason::None && obstacle != Reason::PartitionDown) {
    // Unless told to enforce them, Slurm keeps a job that breaks a partition's limits, in case they are raised.
    return enforce_limits ? describe_obstacle(controller, shape, owner, obstacle) : "";
  }
  return shape.impossible.empty() ? "" : "Requested node configuration is not available: " + shape.impossible;
}

Symbol partition_refusal(Controller& controller, JobIndex job) {
  const Route& route = *controller.status[job].route;
  // The textbook policies know no waiting for an admin: what can never run is rejected.
  EnforcePartLimits enforce = controller.cluster.slurm.enforce_part_limits;
  if (controller.policy != Policy::Slurm && enforce == EnforcePartLimits::No) enforce = EnforcePartLimits::Any;

  std::string first_refusal;
  std::size_t refusals = 0;
  for (const Shape& shape : route.shapes) {
    if (!shape.refusal.empty()) return Symbol(shape.refusal);
    std::string refusal = refusal_in(controller, job, shape, enforce != EnforcePartLimits::No);
    if (!refusal.empty() && refusals++ == 0) first_refusal = std::move(refusal);
    if (shape.counts_features) {
      controller.notes.insert("not modelled: node counts in --constraint; any node with one of the features is used");
    }
  }
  const bool refused = refusals == route.shapes.size() || (refusals > 0 && enforce == EnforcePartLimits::All);
  return refused ? Symbol(first_refusal) : Symbol();
}

Symbol reservation_refusal(Controller& controller, JobIndex job) {
  JobStatus& status = controller.status[job];
  const Symbol name = controller.jobs[job].reservation;
  status.reservation = controller.availability.find(name);
  if (status.reservation < 0)
    return Symbol(fmt::format("Requested reservation is invalid: there is no {}", name.str()));
  const Reservation& reservation = controller.availability.reservations()[status.reservation].reservation;
  // Where both users and accounts are listed, a job must match both.
  const bool open =
      (reservation.users.empty() || lists(reservation.users, status.owner->user)) &&
      (reservation.accounts.empty() || lists_account(controller, reservation.accounts, status.owner->member));
  return open ? Symbol() : Symbol("Access denied to requested reservation");
}

Symbol route_job(Controller& controller, JobIndex job, Symbol partitions, Symbol qos) {
  const Job& request = controller.jobs[job];
  JobStatus& status = controller.status[job];
  status.route = &controller.routes.route(request.resources, partitions, false);
  if (!status.route->refusal.empty()) return status.route->refusal;
  status.owner = &controller.routes.owner(request, qos, status.route->shapes.front().partition);
  if (controller.directory.qos()[status.owner->member.qos].ignores_partition_max_nodes) {
    status.route = &controller.routes.route(request.resources, partitions, true);
  }
  return {};
}

void describe(Controller& controller, JobIndex job) {
  const JobStatus& status = controller.status[job];
  const Shape& shape = status.route->shapes.front();
  Attempt& attempt = controller.attempt_of(job);
  attempt.account = status.owner->member.account;
  attempt.qos = controller.directory.qos()[status.owner->member.qos].name;
  attempt.partition = controller.cluster.partitions[shape.partition].name;
  attempt.time_limit = time_limit_in(controller, job, shape, *status.owner);
  attempt.tres = shape.least;
  attempt.request = status.route->request;
}

bool is_same_submission(const Job& a, const Job& b) {
  return a.id.is_array_task() && a.id.number == b.id.number && a.id.task != b.id.task && a.submit == b.submit &&
         a.time_limit == b.time_limit && a.partition == b.partition && a.qos == b.qos && a.resources == b.resources &&
         a.nice == b.nice && a.seen.head_start == b.seen.head_start;
}

Reason first_hold(const Job& job) {
  if (job.seen.blocked.empty()) return job.held ? Reason::JobHeldUser : Reason::None;
  const bool is_orphan = job.seen.blocked.str() == to_string(Reason::DependencyNeverSatisfied);
  return is_orphan ? Reason::DependencyNeverSatisfied : Reason::JobHeldAdmin;
}

Symbol refusal_of(Controller& controller, JobIndex job) {
  const Job& request = controller.jobs[job];
  JobStatus& status = controller.status[job];
  const Symbol no_route = route_job(controller, job, request.partition, request.qos);
  controller.attempt_of(job).request = status.route->request;
  if (!request.refusal.empty() && request.seen.holdings.empty()) return request.refusal;
  if (!no_route.empty()) return no_route;

  const Shape& shape = status.route->shapes.front();
  if (status.time_limit.value == 0)
    status.time_limit = controller.cluster.partitions[shape.partition].default_time.value_or(Seconds{});
  describe(controller, job);
  const Symbol no_access = request.reservation.empty() ? Symbol() : reservation_refusal(controller, job);
  if (request.seen.at != never) return {};
  if (!no_access.empty()) return no_access;
  // An array is accepted or rejected as a whole.
  if (status.first_sibling != job) {
    const Attempt& first = controller.history.attempts[status.first_sibling];
    return first.state == JobState::Rejected ? first.reason : Symbol();
  }

  if (const Symbol refusal = partition_refusal(controller, job); !refusal.empty()) return refusal;
  const Seconds time_limit = controller.attempt_of(job).time_limit;
  if (request.time_min > std::min(time_limit, controller.partitions[shape.partition].max_time)) {
    return Symbol("Invalid --time-min specification: it is longer than the time limit");
  }
  if (!controller.dependencies.is_valid(job)) return Symbol("Job dependency problem: " + request.dependency.str());
  if (status.owner->limits.empty()) return {};
  int tasks = 1;
  while (job + tasks < std::ssize(controller.jobs) && is_same_submission(request, controller.jobs[job + tasks]))
    ++tasks;
  if (const Limit* limit = status.owner->limits.refusing(tasks, shape.least, time_limit)) {
    return Symbol(fmt::format("Job violates accounting/QOS policy: {} ({})", limit->code.str(), limit->detail.str()));
  }
  return {};
}

}  // namespace

const Owner& owner_in(Controller& controller, JobIndex job, const Shape& shape) {
  const JobStatus& status = controller.status[job];
  if (&shape == status.route->shapes.data()) return *status.owner;
  const Symbol qos = controller.directory.qos()[status.owner->member.qos].name;
  return controller.routes.owner(controller.jobs[job], qos, shape.partition);
}

Seconds time_limit_in(const Controller& controller, JobIndex job, const Shape& shape, const Owner& owner) {
  const Seconds stated = controller.status[job].time_limit;
  return stated.value > 0 ? stated : std::min(controller.partitions[shape.partition].max_time, owner.limits.max_wall());
}

Reason partition_obstacle(const Controller& controller, JobIndex job, const Shape& shape, const Owner& owner) {
  const Partition& partition = controller.cluster.partitions[shape.partition];
  const PartitionStatus& status = controller.partitions[shape.partition];
  if (status.state == PartitionState::Down) return Reason::PartitionDown;
  if (status.state == PartitionState::Inactive) return Reason::PartitionInactive;
  if (shape.min_cpus > status.cpus || !has_access(controller, partition, owner.member)) return Reason::PartitionConfig;

  const Qos& qos = controller.directory.qos()[owner.member.qos];
  const Job& request = controller.jobs[job];
  if (shape.min_nodes > std::ssize(partition.nodes) ||
      (shape.min_nodes < partition.min_nodes && !qos.ignores_partition_min_nodes) ||
      (request.resources.max_nodes > partition.max_nodes && !qos.ignores_partition_max_nodes)) {
    return Reason::PartitionNodeLimit;
  }
  const Seconds least_time = request.time_min.value > 0 ? request.time_min : controller.status[job].time_limit;
  return least_time > status.max_time && !qos.ignores_partition_time_limit ? Reason::PartitionTimeLimit : Reason::None;
}

void submit_job(Controller& controller, JobIndex job) {
  const Job& request = controller.jobs[job];
  if (job >= std::ssize(controller.status)) controller.status.resize(job + 1);
  JobStatus& status = controller.status[job];
  const bool is_sibling = job > 0 && is_same_submission(request, controller.jobs[job - 1]);
  status = {.time_limit = request.time_limit,
            .begin = request.recorded.already_running ? request.recorded.start : request.begin,
            .attempt = job,
            .first_sibling = is_sibling ? controller.status[job - 1].first_sibling : job,
            .nice = request.nice,
            .phase = Phase::Ineligible,
            .hold = first_hold(request)};
  Attempt& attempt = controller.attempt_of(job);
  attempt = {.id = request.id,
             .name = request.name,
             .user = request.user,
             .account = request.account,
             .partition = request.partition,
             .qos = request.qos,
             .reservation = request.reservation,
             .submit = controller.now,
             .recorded_start = request.recorded.start,
             .recorded_end = request.recorded.end};
  controller.last_activity = controller.now;

  if (request.on_login_node) {
    // Slurm never hears of it.
    attempt.request = controller.routes.route(request.resources, {}, false).request;
    attempt.eligible = attempt.start = controller.now;
    attempt.state = JobState::Running;
    attempt.started_by = StartedBy::Login;
    status.phase = Phase::Over;
    controller.decisions.push_back({Decision::Kind::Start, job, status.attempt});
    return;
  }
  if (const Symbol refusal = refusal_of(controller, job); !refusal.empty()) {
    attempt.state = JobState::Rejected;
    attempt.reason = refusal;
    status.phase = Phase::Over;
    return;
  }
  status.owner->limits.count_submitted(1);
  controller.dependencies.on_submit(job);
  // At once, so that a command of this moment finds the job running.
  if (!request.seen.holdings.empty() && take_over(controller, job)) return;
  controller.to_review.push_back(job);
  if (request.recorded.cancelled_while_pending) controller.timers.emplace(request.recorded.end.value, job);
}

Symbol reroute_job(Controller& controller, JobIndex job, Symbol partitions, Symbol qos) {
  JobStatus& status = controller.status[job];
  const JobStatus before = status;
  const Attempt& attempt = controller.attempt_of(job);
  if (partitions.empty())
    partitions = before.route->shapes.size() > 1 ? controller.jobs[job].partition : attempt.partition;
  Symbol refusal = route_job(controller, job, partitions, qos.empty() ? attempt.qos : qos);
  if (refusal.empty()) refusal = partition_refusal(controller, job);
  if (!refusal.empty()) {
    status = before;
    return refusal;
  }
  before.owner->limits.count_submitted(-1);
  status.owner->limits.count_submitted(1);
  describe(controller, job);
  return {};
}

}  // namespace twinrack
