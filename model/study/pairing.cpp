#include "model/study/pairing.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "model/analysis/attempt_order.hpp"
#include "model/analysis/job_classes.hpp"
#include "model/analysis/period.hpp"
#include "model/analysis/statistics.hpp"

namespace twinrack::study {
namespace {

constexpr std::size_t unpaired = -1;

Service service_of(const Attempt& last) {
  if (!last.started()) return Service::None;
  return last.state == JobState::Completed || last.state == JobState::Failed ? Service::Full : Service::CutShort;
}

struct Side {
  const Run& run;
  std::vector<JobResult> jobs = job_results(run);
  std::vector<std::size_t> partner = std::vector(jobs.size(), unpaired);

  const Attempt& request(std::size_t job) const { return run.history.attempts[jobs[job].first]; }
};

/// Pairs the jobs that are still single and agree in user, name, array task and `key`. Equal ones pair up in order.
template <class Key>
void pair_by(Side& before, Side& after, Key key) {
  const auto singles = [&](const Side& side) {
    // The order of the Symbols' numbers does not reach the result.
    const auto entry = [&](std::size_t job) {
      const Attempt& request = side.request(job);
      return std::pair(std::tuple(key(request), request.id.task, request.user.number(), request.name.number()), job);
    };
    std::vector<decltype(entry(0))> entries;
    for (std::size_t job = 0; job < side.jobs.size(); ++job) {
      if (side.partner[job] == unpaired) entries.push_back(entry(job));
    }
    std::sort(entries.begin(), entries.end());
    return entries;
  };
  const auto left = singles(before);
  const auto right = singles(after);
  for (auto a = left.begin(), b = right.begin(); a != left.end() && b != right.end();) {
    if (a->first == b->first) {
      before.partner[a->second] = b->second;
      after.partner[b++->second] = a++->second;
    } else {
      ++(a->first < b->first ? a : b);
    }
  }
}

/// Ids and users alone do not tell two logs apart, if their jobs have no names.
bool is_same_job(const Attempt& a, const Attempt& b) {
  const auto is_near = [](Seconds x, Seconds y) { return std::abs((x - y).value) <= 10; };
  return !a.name.empty() || is_near(a.submit, b.submit) || is_near(a.end - a.start, b.end - b.start);
}

Seconds cpu_time(const JobResult& job, const Run& run) {
  return (job.turnaround - job.wait) * static_cast<double>(run.history.attempts[job.last].tres.cpus);
}

bool is_cut_shorter(const JobResult& job, const Run& run, const JobResult& other, const Run& other_run) {
  const Attempt& last = run.history.attempts[job.last];
  // Slurm looks at time limits twice a minute, so luck decides whether a job that just overruns its limit is caught.
  const Seconds overrun = other.turnaround - other.wait - last.time_limit;
  if (last.state == JobState::Timeout && overrun >= Seconds{} && overrun < minute) return false;
  return job.service == Service::CutShort &&
         (other.service == Service::Full ||
          (last.state == JobState::Timeout && last.time_limit < other_run.history.attempts[other.last].time_limit));
}

/// Tells a job that a policy would have kept waiting for as long as others came. The bounds are assumed.
class Starvation {
public:
  Starvation(const Run& run, const Pairing& pairing) {
    constexpr std::size_t fewest_jobs = 20;
    if (pairing.pairs.size() < fewest_jobs) return;
    last_submission_ = run.history.attempts[pairing.pairs.back().before.first].submit;
    long_wait_ = std::min((last_submission_ - period_of(run).from) / 4, week);
  }

  bool only_in(const JobResult& job, const Run& run, const JobResult& other, const Run& other_run) const {
    const Attempt& request = run.history.attempts[job.first];
    return run.history.attempts[job.last].start >= last_submission_ &&
           other_run.history.attempts[other.last].start < last_submission_ &&
           last_submission_ - request.submit > long_wait_ && job.wait > other.wait * 4;
  }

private:
  Seconds last_submission_ = never, long_wait_;
};

class Groups {
public:
  explicit Groups(bool by_owner) : ways_(classifiers.begin(), classifiers.end()) {
    if (by_owner) ways_.insert(ways_.end(), owner_classifiers.begin(), owner_classifiers.end());
    sums_.resize(ways_.size());
  }

  void add(const Attempt& job, const Shift& one) {
    accumulate(all_, one);
    for (std::size_t way = 0; way < ways_.size(); ++way) accumulate(sums_[way][ways_[way].class_of(job)], one);
  }

  void write_to(Change& change) const {
    change.all = mean_of(all_);
    for (std::size_t way = 0; way < ways_.size(); ++way) {
      for (const auto& [group, sum] : sums_[way]) {
        if (group.name.empty()) continue;
        change.groups.push_back({std::string(ways_[way].by), group.rank, std::string(group.name), mean_of(sum)});
      }
    }
  }

private:
  static void accumulate(Shift& sum, const Shift& one) {
    sum = {sum.jobs + one.jobs, sum.before + one.before, sum.after + one.after, sum.dropped + one.dropped};
  }
  static Shift mean_of(const Shift& sum) {
    const auto jobs = static_cast<double>(std::max<std::int64_t>(sum.jobs, 1));
    return {sum.jobs, sum.before / jobs, sum.after / jobs, sum.dropped};
  }

  std::vector<Classifier> ways_;
  std::vector<std::map<JobClass, Shift>> sums_;
  Shift all_;
};

}  // namespace

std::vector<JobResult> job_results(const Run& run) {
  const std::vector<Attempt>& attempts = run.history.attempts;
  const Period period = period_of(run);
  const std::vector<Seconds> suspended = time_suspended(run.history, {Seconds{} - never, run.end});
  std::vector<JobResult> jobs;
  jobs.reserve(attempts.size());
  for (const AttemptId id : attempt_order(run.history)) {
    const Attempt& attempt = attempts[id];
    if (attempt.number == 1 || jobs.empty()) jobs.push_back({.first = id, .in_period = period.counts_wait_of(attempt)});
    JobResult& job = jobs.back();
    const Seconds submit = attempts[job.first].submit;
    job.last = id;
    job.service = service_of(attempt);
    job.refused =
        attempt.state == JobState::Rejected || (attempt.state == JobState::Pending && attempt.eligible != never);
    job.wait = attempt.start - submit + (suspended.empty() ? Seconds{} : suspended[id]);
    job.turnaround = std::min(attempt.end, run.end) - submit;
  }
  return jobs;
}

Pairing pair_jobs(const Run& before, const Run& after) {
  Side first{before};
  Side second{after};
  pair_by(first, second, [](const Attempt& job) { return std::pair(job.id.number, job.submit.value); });
  pair_by(first, second, [](const Attempt& job) { return job.submit.value; });
  pair_by(first, second, [](const Attempt& job) { return job.id.number; });

  Pairing pairing;
  std::size_t alike = 0;
  for (std::size_t job = 0; job < first.jobs.size(); ++job) {
    const std::size_t partner = first.partner[job];
    if (partner == unpaired) {
      pairing.only_before.push_back(first.jobs[job]);
      continue;
    }
    pairing.pairs.push_back({first.jobs[job], second.jobs[partner]});
    alike += is_same_job(first.request(job), second.request(partner)) ? 1 : 0;
  }
  for (std::size_t job = 0; job < second.jobs.size(); ++job) {
    if (second.partner[job] == unpaired) pairing.only_after.push_back(second.jobs[job]);
  }
  pairing.same_jobs = 2 * alike >= std::min(first.jobs.size(), second.jobs.size());
  return pairing;
}

Change change_between(const Run& before, const Run& after, const Pairing& pairing, bool by_owner) {
  Change change{.same_jobs = pairing.same_jobs,
                .held_back = after.demand.time_held_back - before.demand.time_held_back};
  const Starvation starvation(before, pairing);
  Groups groups(by_owner);
  std::vector<Seconds> waits_before;
  std::vector<Seconds> waits_after;
  const auto drop = [&](const JobResult& job) {
    groups.add(before.history.attempts[job.last], {.dropped = 1});
    change.work_dropped += cpu_time(job, before);
  };
  for (const JobResult& job : pairing.only_before) {
    if (job.ran()) drop(job);
  }
  change.missing = std::ranges::count_if(pairing.only_before, &JobResult::ran);
  for (const auto& [was, is] : pairing.pairs) {
    if (was.ran() && !is.ran()) drop(was);
    if (!was.ran() && is.ran()) {
      ++change.admitted;
      change.work_dropped -= cpu_time(is, after);
    }
    if (!was.ran() || !is.ran()) continue;
    const Seconds let_off = cpu_time(was, before) - cpu_time(is, after);
    if (is_cut_shorter(is, after, was, before)) {
      ++change.cut_short;
      change.work_cut += std::max(let_off, Seconds{});
    } else if (is_cut_shorter(was, before, is, after)) {
      ++change.spared;
      change.work_cut += std::min(let_off, Seconds{});
    }
    if (!was.in_period) continue;
    change.starved += starvation.only_in(is, after, was, before) ? 1 : 0;
    change.relieved += starvation.only_in(was, before, is, after) ? 1 : 0;
    change.gained += was.wait - is.wait > noticeable ? 1 : 0;
    change.lost += is.wait - was.wait > noticeable ? 1 : 0;
    change.turnaround_before += was.turnaround;
    change.turnaround_after += is.turnaround;
    waits_before.push_back(was.wait);
    waits_after.push_back(is.wait);
    groups.add(before.history.attempts[was.last], {1, was.wait, is.wait});
  }
  groups.write_to(change);
  if (change.all.jobs == 0) return change;
  change.turnaround_before = change.turnaround_before / static_cast<double>(change.all.jobs);
  change.turnaround_after = change.turnaround_after / static_cast<double>(change.all.jobs);
  change.p95_before = statistics_of(std::move(waits_before))->p95;
  change.p95_after = statistics_of(std::move(waits_after))->p95;
  return change;
}

}  // namespace twinrack::study
