#pragma once

#include <cstddef>
#include <optional>

#include "model/demand/waiting_users.hpp"

namespace twinrack {

/// Hands out a workload's jobs as they are submitted: at their times, or as users who wait for results get to them.
class Arrivals {
public:
  explicit Arrivals(Workload& workload) : jobs_(workload.jobs) {
    if (workload.demand.users_wait) users_.emplace(workload);
  }

  std::size_t submitted() const { return submitted_; }
  Seconds next() const {
    if (users_) [[unlikely]]
      return users_->next();
    return submitted_ < jobs_.size() ? jobs_[submitted_].submit : never;
  }
  /// These two are for when `next` has come.
  const Job& peek() const { return jobs_[users_ ? users_->peek() : submitted_]; }
  JobIndex take(Seconds now) {
    const auto in_order = static_cast<JobIndex>(submitted_++);
    return users_ ? users_->take(now) : in_order;
  }
  /// The job has left the system for good, or was rejected.
  void ended(JobIndex job, Seconds now) {
    if (users_) users_->ended(job, now);
  }

private:
  const std::vector<Job>& jobs_;
  std::size_t submitted_ = 0;
  std::optional<WaitingUsers> users_;
};

}  // namespace twinrack
