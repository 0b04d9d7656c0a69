#include "model/scheduler/controller/controller.hpp"

#include <algorithm>
#include <array>

#include "model/base/large_list.hpp"

namespace twinrack {
namespace {

Symbol code_of(Reason reason) {
  static const auto codes = [] {
    std::array<Symbol, static_cast<std::size_t>(Reason::CancelledInLog) + 1> all;
    for (std::size_t i = 0; i < all.size(); ++i) all.at(i) = Symbol(to_string(static_cast<Reason>(i)));
    return all;
  }();
  return codes.at(static_cast<std::size_t>(reason));
}

std::vector<int> rank_by_preemption(const Cluster& cluster, const Directory& directory) {
  const std::vector<Qos>& all = directory.qos();
  std::vector<int> ranks(all.size());
  if (cluster.slurm.preempt_type != PreemptType::Qos) return ranks;
  // Slurm forbids cycles, so the ranks settle within as many rounds as there are QOS.
  constexpr std::size_t highest_rank = 255;
  for (std::size_t round = 0; round < std::min(all.size(), highest_rank); ++round) {
    const std::vector<int> previous = ranks;
    for (std::size_t i = 0; i < all.size(); ++i) {
      for (const Symbol name : all[i].preempts) {
        const int victim = directory.find_qos(name);
        if (victim >= 0 && name != all[i].name) ranks[i] = std::max(ranks[i], previous[victim] + 1);
      }
    }
  }
  return ranks;
}

}  // namespace

Controller::Controller(const Cluster& on, std::span<const Job> workload, Policy under, Calendar calendar,
                       Symbol known_user)
    : cluster(on),
      jobs(workload),
      policy(under),
      past_the_minute{static_cast<double>(calendar.epoch % 60)},
      directory(cluster, jobs, known_user),
      priorities(cluster, directory, calendar, policy != Policy::Slurm),
      selector(cluster),
      routes(selector, directory, history),
      dependencies(jobs),
      availability(cluster, history),
      books(selector.idle()),
      queue([this](const Entry& entry) { return priority_of(entry); }),
      running_in_qos(directory.qos().size()),
      preemption_rank(rank_by_preemption(cluster, directory)) {
  // Room to spare, so that the first requeue does not move a million attempts.
  reserve_large(history.attempts, jobs.size() + jobs.size() / 8);
  history.attempts.resize(jobs.size());
  reserve_large(history.shares, jobs.size() * 2);
  reserve_large(history.waits, jobs.size() * 3);
  if (priorities.weighted()) reserve_large(history.priorities, history.attempts.capacity() * 2);
  status.reserve(jobs.size());
  for (const Partition& partition : cluster.partitions) {
    PartitionStatus& added = partitions.emplace_back(PartitionStatus{partition.state, partition.max_time});
    for (const NodeId node : partition.nodes)
      added.cpus += std::min(cluster.group_of(node).cpus(), partition.max_cpus_per_node);
  }
}

std::uint32_t Controller::priority_of(const Entry& entry) {
  if (entry.priority_is_set || !priorities.changes_with_time()) return Priorities::rounded(entry.fixed_priority);
  return Priorities::rounded(entry.fixed_priority + priorities.age(entry.accruing_since, priorities_calculated) +
                             priorities.fair_share(entry.owner->member.association, now));
}

void Controller::wait(JobIndex job, Reason reason, JobIndex blocker, Symbol detail, Symbol code) {
  JobStatus& waiting = status[job];
  if (waiting.reason == reason && history.waits[waiting.last_wait].detail == detail) return;
  if (waiting.last_wait < 0 || history.waits[waiting.last_wait].at != now) {
    waiting.last_wait = static_cast<int>(history.waits.size());
    history.waits.emplace_back();
  }
  if (code.empty()) code = code_of(reason);
  history.waits[waiting.last_wait] = {now,  waiting.attempt, blocker < 0 ? no_attempt : status[blocker].attempt, reason,
                                      code, detail};
  waiting.reason = reason;
  attempt_of(job).reason = code;
}

void Controller::release(const Running& job, Books& future) const {
  const std::span<const Share> shares = shares_of(job);
  future.release(shares);
  if (suspensions.empty()) return;
  const auto suspension = std::ranges::find(suspensions, job.job, &Suspension::job);
  if (suspension != suspensions.end() && suspension->by_admin) future.take_cores(shares);
}

const NodeSet& Controller::usable_nodes(const Entry& entry, Interval during, NodeSet& scratch) {
  const Shape& shape = *entry.shape;
  if (!owners_matter(entry) && !availability.restricts()) return shape.nodes;

  scratch = shape.nodes;
  const Seconds next_obstacle = availability.restrict(scratch, entry.reservation, during);
  if (during.from == now) recheck_by(next_obstacle);
  if (!owners_matter(entry)) return scratch;
  for (const Running& job : running) {
    if (job.owner->user == entry.owner->user || !(shape.exclusive_user || job.shape->exclusive_user)) continue;
    if (during.from > now && job.expected_end <= during.from) continue;
    for (const Share& share : shares_of(job)) scratch.erase(share.first_node, end_node(share));
  }
  return scratch;
}

}  // namespace twinrack
