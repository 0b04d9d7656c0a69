#include "model/live/forecast/forecast.hpp"

#include <array>
#include <cmath>
#include <map>
#include <set>

#include "model/scheduler/decision.hpp"

namespace twinrack::live {
namespace {

constexpr int utilisation_steps = 12;

/// A round length, of which so many reach `end`.
Seconds step_to_cover(Seconds end) {
  constexpr std::array minutes{1, 2, 5, 10, 15, 30, 60, 120, 180, 240, 360, 720};
  for (const int length : minutes) {
    if (minute * length * utilisation_steps >= end) return minute * length;
  }
  return day * std::ceil(end / day / utilisation_steps);
}

struct Future {
  std::vector<Seconds> starts;  ///< Of the pending jobs.
  StepCurve cpus, gpus;
};

std::vector<Forecast::Use> utilisation_of(const std::vector<Future>& futures, const Tres& capacity, Seconds end) {
  std::vector<Forecast::Use> steps;
  const Seconds step = step_to_cover(end);
  for (Seconds from; from < end; from += step) {
    const Interval when{from, std::min(from + step, end)};
    const auto share = [&](StepCurve Future::*curve, std::int64_t total) {
      std::vector<double> shares;
      shares.reserve(futures.size());
      for (const Future& future : futures)
        shares.push_back(total == 0 ? 0 : (future.*curve).means(when, 1).front() / static_cast<double>(total));
      return estimate_of(std::move(shares));
    };
    steps.push_back({when, share(&Future::cpus, capacity.cpus), share(&Future::gpus, capacity.gpus)});
  }
  return steps;
}

void add_what_slurm_says(const Observation& observation, std::vector<Forecast::Start>& starts) {
  std::map<JobId, const ObservedJob*> observed;
  for (const ObservedJob& job : observation.jobs) observed.emplace(job.id, &job);
  std::set<const ObservedJob*> estimated;
  for (Forecast::Start& job : starts) {
    const auto own = observed.find(job.id);
    const ObservedJob* const record = own != observed.end() ? own->second : observed.at({job.id.number});
    job.partition = record->partition;
    job.reason = record->reason;
    // The one estimate for the rest of an array is that of its next task.
    if (estimated.insert(record).second) job.by_slurm = std::max(Seconds{}, record->estimate - observation.now);
  }
}

}  // namespace

Forecast forecast_of(const Observation& observation, const Scene& scene, const Habits& habits, const Effort& effort) {
  const std::vector<Job>& jobs = scene.workload.jobs;
  Forecast forecast;
  std::vector<JobIndex> pending;
  for (JobIndex index = 0; index < std::ssize(jobs); ++index) {
    const Job& job = jobs[index];
    if (job.seen.at == never || !job.seen.holdings.empty()) continue;
    pending.push_back(index);
    forecast.starts.push_back({.id = job.id,
                               .name = job.name,
                               .user = job.user,
                               .is_stuck = job.held || !job.seen.blocked.empty() || !job.refusal.empty()});
  }
  add_what_slurm_says(observation, forecast.starts);

  std::vector<Future> futures;
  Seconds busy_until;
  forecast.horizon = play_futures(scene, habits, effort, [&](const Run& run) {
    Future& future = futures.emplace_back(Future{{}, allocated(run, &Tres::cpus), allocated(run, &Tres::gpus)});
    for (const JobIndex job : pending) future.starts.push_back(run.history.attempts[job].start);
    for (const Attempt& attempt : run.history.attempts) {
      if (attempt.started()) busy_until = std::max(busy_until, attempt.end);
    }
  });
  forecast.draws = static_cast<int>(futures.size()) - 1;
  for (std::size_t job = 0; job < pending.size(); ++job) {
    std::vector<Seconds> starts;
    starts.reserve(futures.size());
    for (const Future& future : futures)
      starts.push_back(future.starts[job] <= forecast.horizon ? future.starts[job] : never);
    forecast.starts[job].start = estimate_of(std::move(starts));
  }
  std::ranges::stable_sort(forecast.starts, {},
                           [](const Forecast::Start& job) { return job.start.by_habits.likely.value; });
  forecast.utilisation = utilisation_of(futures, scene.cluster.capacity(), std::min(busy_until, forecast.horizon));
  return forecast;
}

}  // namespace twinrack::live
