#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "model/base/large_list.hpp"
#include "model/run/scene.hpp"
#include "model/scheduler/controller/controller.hpp"

namespace twinrack {

/// Gives back the memory of requests whose jobs have ended, a block at a time. They take as much as the history, which
/// grows meanwhile, and only the history is needed afterwards.
class EndedJobs {
public:
  /// Whether no dependency, command or user can come back to a job that has ended.
  static bool may_forget(const Scene& scene) {
    const std::vector<Job>& jobs = scene.workload.jobs;
    return jobs.size() > block && scene.actions.empty() && scene.typed_lines.empty() &&
           !scene.workload.demand.users_wait &&
           std::ranges::none_of(jobs, [](const Job& job) { return !job.dependency.empty() || job.on_login_node; });
  }

  /// A forgotten job's request and status read as zeros, which is as if it had not been submitted.
  void forget(std::span<Job> jobs, std::size_t submitted, Controller& controller) {
    // The job before a new one tells whether they are of one array.
    for (; watched_ + block < submitted; watched_ += block) first_live_.push_back(watched_);
    std::erase_if(first_live_, [&](std::size_t& job) {
      const std::size_t first = job - job % block;
      while (job < first + block && controller.status[job].phase == Phase::Over) ++job;
      if (job < first + block) return false;
      discard_rows(jobs.subspan(first, block));
      discard_rows(std::span(controller.status).subspan(first, block));
      return true;
    });
  }

private:
  static constexpr std::size_t block = 4096;

  std::size_t watched_ = 0;
  std::vector<std::size_t> first_live_;  ///< Of each block that has one.
};

}  // namespace twinrack
