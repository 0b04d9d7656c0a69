#include "model/live/habits.hpp"

#include <algorithm>
#include <cmath>

namespace twinrack::live {
namespace {

/// All assumed. Habits change, so only the latest jobs count.
constexpr std::size_t fewest_own_jobs = 3, fewest_site_jobs = 10;
constexpr std::size_t most_own_jobs = 100, most_site_jobs = 2'000;

}  // namespace

Habits::Habits(std::span<const ObservedJob> past) {
  const auto keep = [](Ratios& ratios, double ratio, std::size_t most) {
    if (ratios.size() < most) ratios.push_back(ratio);
  };
  for (auto job = past.rbegin(); job != past.rend(); ++job) {
    const bool ended_by_itself = job->state == JobState::Completed || job->state == JobState::Failed ||
                                 job->state == JobState::Timeout || job->state == JobState::OutOfMemory;
    if (!ended_by_itself || job->time_limit == Seconds{}) continue;
    const double ratio = std::min(1.0, job->elapsed / std::min(job->time_limit, longest_assumed));
    keep(by_script_[{job->user.str(), job->name.str(), job->time_limit.value}], ratio, most_own_jobs);
    ++jobs_;
    // A job without a limit is like no job that has one.
    if (job->time_limit == never) {
      keep(by_script_[{job->user.str(), "", never.value}], ratio, most_own_jobs);
    } else {
      keep(by_user_[job->user.str()], ratio, most_own_jobs);
      keep(of_all_, ratio, most_site_jobs);
    }
  }
  for (auto& [script, ratios] : by_script_) std::ranges::sort(ratios);
  for (auto& [user, ratios] : by_user_) std::ranges::sort(ratios);
  std::ranges::sort(of_all_);
}

const Habits::Ratios* Habits::ratios_like(const Subject& job) const {
  for (const Symbol name : {job.name, job.time_limit == never ? Symbol() : job.name}) {
    const auto script = by_script_.find(std::tie(job.user.str(), name.str(), job.time_limit.value));
    if (script != by_script_.end() && script->second.size() >= fewest_own_jobs) return &script->second;
  }
  if (job.time_limit == never) return nullptr;
  const auto user = by_user_.find(job.user.str());
  if (user != by_user_.end() && user->second.size() >= fewest_own_jobs) return &user->second;
  return of_all_.size() >= fewest_site_jobs ? &of_all_ : nullptr;
}

Seconds Habits::runtime(const Subject& job, double part) const {
  const Seconds limit = std::max(std::min(job.time_limit, longest_assumed), job.elapsed);
  const Ratios* const all = ratios_like(job);
  if (all == nullptr || limit == job.elapsed) return limit;
  const std::span<const double> longer(std::ranges::upper_bound(*all, job.elapsed / limit), all->end());
  // Past all its like, it is assumed to run for up to as long again.
  const Seconds runtime = longer.empty()
                              ? job.elapsed * (1 + part)
                              : limit * longer[static_cast<std::size_t>(part * static_cast<double>(longer.size()))];
  return std::min(limit, Seconds{std::max(1.0, std::round(runtime.value))});
}

}  // namespace twinrack::live
