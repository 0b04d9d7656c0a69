#include "model/formats/logs/replay_period.hpp"

#include <algorithm>
#include <cmath>

namespace twinrack {
namespace {

/// Longer than a backfill cycle or a cloud node's boot.
constexpr Seconds telling_wait = minute * 10;
constexpr Seconds shortest_lead_in = hour;
constexpr std::ptrdiff_t fewest_jobs_for_a_rate = 20;
constexpr double thinning = 5;

/// Until the first job ends, nothing in the log frees resources. So a job that started by then after a long wait was
/// waiting for jobs that the log leaves out. Gives the last such start, among those ahead of most of the log.
std::optional<Seconds> last_unexplained_start(const std::vector<Job>& jobs, Seconds first_end) {
  const Seconds median_submit = jobs[jobs.size() / 2].submit;
  std::optional<Seconds> last;
  for (const Job& job : jobs) {
    const Seconds start = job.recorded.start;
    if (start < first_end && start <= median_submit && start - job.begin > telling_wait && !(last >= start))
      last = start;
  }
  return last;
}

/// Of the time before its period, a dump keeps only the jobs that outlived it, so submissions there are thin.
bool opens_with_stragglers(const std::vector<Job>& jobs, Seconds first_end) {
  const auto dense = std::ranges::lower_bound(jobs, first_end, {}, &Job::submit);
  const Seconds lead_in = first_end - jobs.front().submit;
  if (jobs.end() - dense < fewest_jobs_for_a_rate || lead_in < shortest_lead_in) return false;
  const double rate_before = static_cast<double>(dense - jobs.begin()) / lead_in.value;
  return rate_before * thinning * (jobs.back().submit - first_end).value < static_cast<double>(jobs.end() - dense);
}

/// `sacct --starttime` does not print its argument, but no job in its output ended before then.
std::optional<Seconds> find_cut(const std::vector<Job>& jobs, Seconds first_end) {
  if (first_end == never) return std::nullopt;
  return opens_with_stragglers(jobs, first_end) ? first_end : last_unexplained_start(jobs, first_end);
}

}  // namespace

void start_clock_at_first_submission(Workload& workload) {
  const Seconds zero = minute * std::floor(workload.jobs.front().submit / minute);
  workload.calendar.epoch = static_cast<std::int64_t>(zero.value);
  for (Job& job : workload.jobs) {
    for (Seconds* moment : {&job.submit, &job.begin, &job.recorded.start, &job.recorded.end}) *moment -= zero;
  }
}

std::int64_t mark_replay_period(Workload& workload) {
  std::vector<Job>& jobs = workload.jobs;
  const Seconds first_end =
      std::ranges::min_element(jobs, {}, [](const Job& job) { return job.recorded.end; })->recorded.end;
  const std::optional<Seconds> cut = find_cut(jobs, first_end);
  const Interval steady{cut.value_or(jobs.front().submit), jobs.back().submit};
  if (steady.from < steady.to) workload.steady_period = steady;
  if (!cut) return 0;

  std::int64_t running = 0;
  for (Job& job : jobs) {
    if (job.recorded.start <= *cut && job.recorded.start < first_end) {
      job.recorded.already_running = true;
      ++running;
    } else if (job.recorded.start != never) {
      job.begin = std::max(job.begin, *cut);  // What it waited for until then is not in the log.
    }
  }
  return running;
}

}  // namespace twinrack
