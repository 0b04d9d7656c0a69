#include "model/demand/waiting_users.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "model/workload/dependency.hpp"

namespace twinrack {
namespace {

/// Slurm refuses a job that names one not yet submitted, so the jobs that other users depend on come on time.
std::unordered_set<std::int64_t> needed_by_other_users(const std::vector<Job>& jobs) {
  std::unordered_set<std::int64_t> needed;
  std::multimap<std::int64_t, Symbol> dependants;
  for (auto job = jobs.rbegin(); job != jobs.rend(); ++job) {
    const auto [first, end] = dependants.equal_range(job->id.number);
    if (std::any_of(first, end, [&](const auto& entry) { return entry.second != job->user; }))
      needed.insert(job->id.number);
    if (job->dependency.empty()) continue;
    // What a job on time depends on must be on time too, even if it is the same user's.
    const Symbol user = needed.contains(job->id.number) ? Symbol() : job->user;
    for (const auto& condition : parse_dependency(job->dependency.str()).value_or(Dependency{}).conditions)
      dependants.emplace(condition.job.number, user);
  }
  return needed;
}

Seconds expected_end(const Job& job) {
  return job.recorded.end != never ? job.recorded.end : std::max(job.submit, job.begin) + expected_runtime(job);
}

}  // namespace

WaitingUsers::WaitingUsers(Workload& workload) : workload_(workload), links_(workload.jobs.size()) {
  link_users();
  for (JobIndex job = 0; job < std::ssize(links_); ++job) {
    links_[job].planned = links_[job].earliest = workload_.jobs[job].submit;
    if (links_[job].is_next) offer(job);
  }
}

void WaitingUsers::link_users() {
  const std::vector<Job>& jobs = workload_.jobs;
  const std::int64_t stride = workload_.demand.copy_stride;
  const std::unordered_set<std::int64_t> on_time = needed_by_other_users(jobs);
  // Each copy that growth made of a user's jobs stands for another person.
  std::map<std::pair<std::string_view, std::int64_t>, std::vector<JobIndex>> users;
  for (JobIndex index = 0; index < std::ssize(jobs); ++index) {
    const Job& job = jobs[index];
    if (job.user.empty() || job.recorded.already_running || job.seen.at != never || job.on_login_node ||
        on_time.contains(job.id.number)) {
      links_[index].is_next = true;
      continue;
    }
    std::vector<JobIndex>& own = users[{job.user.str(), stride == 0 ? 0 : job.id.number / stride}];
    if (own.empty()) {
      links_[index].is_next = true;
    } else {
      links_[own.back()].next = index;
    }
    own.push_back(index);
  }
  for (const auto& [user, own] : users) {
    for (const JobIndex index : own) {
      const Seconds end = expected_end(jobs[index]);
      const auto awaiter = std::ranges::partition_point(
          own, [&](JobIndex other) { return jobs[other].submit < end || jobs[other].submit <= jobs[index].submit; });
      if (awaiter == own.end()) continue;
      links_[index].awaiter = *awaiter;
      links_[index].think = std::min(jobs[*awaiter].submit - end, longest_pause);
      ++links_[*awaiter].results_due;
    }
  }
}

void WaitingUsers::offer(JobIndex job) {
  const Link& link = links_[job];
  due_.emplace((link.earliest + (link.results_due > 0 ? patience : Seconds{})).value, job);
}

JobIndex WaitingUsers::take(Seconds now) {
  const JobIndex index = peek();
  Job& job = workload_.jobs[index];
  links_[index].is_taken = true;
  if (const JobIndex following = links_[index].next; following >= 0) {
    Link& link = links_[following];
    link.earliest = std::max(link.earliest, now + std::min(link.planned - links_[index].planned, longest_pause));
    link.is_next = true;
    offer(following);
  }
  while (!due_.empty() && links_[peek()].is_taken) due_.pop();

  if (const Seconds late = now - links_[index].planned; late > Seconds{}) {
    // The scheduler knows the tasks of one submission by their time, and counts them when the first arrives.
    const Seconds before = job.submit;
    for (Job& task : std::span(workload_.jobs).subspan(index)) {
      if (task.id.number != job.id.number || task.submit != before || before == now) break;
      task.submit = now;
    }
    job.begin = std::max(now, job.begin + late);
    if (job.recorded.cancelled_while_pending) job.recorded.end += late;
    // Less than this is rounding, or a job that ran a moment longer than its estimate.
    if (late < Seconds{1}) return index;
    ++workload_.demand.jobs_held_back;
    workload_.demand.time_held_back += late;
  }
  return index;
}

void WaitingUsers::ended(JobIndex job, Seconds now) {
  const JobIndex awaiter = std::exchange(links_[job].awaiter, -1);
  if (awaiter < 0 || links_[awaiter].is_taken) return;
  Link& link = links_[awaiter];
  link.earliest = std::max(link.earliest, now + links_[job].think);
  if (--link.results_due == 0 && link.is_next) offer(awaiter);
}

}  // namespace twinrack
