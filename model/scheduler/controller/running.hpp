#pragma once

#include <cstdint>

#include <boost/container/set.hpp>

#include "model/scheduler/controller/entry.hpp"

namespace twinrack {

/// A job that holds resources.
struct Running {
  Seconds expected_end;
  Seconds kill_at;  ///< Never before `expected_end`.
  JobIndex job = 0;
  AttemptId attempt = no_attempt;
  const Shape* shape = nullptr;
  const Owner* owner = nullptr;
  std::int64_t cores = 0;
  int first_share = 0, share_count = 0;  ///< Its attempt's.
  int reservation = -1;
  AttemptId preemptor = no_attempt;  ///< Set during its grace time.
};

/// The jobs that hold resources, the one expected to end first in front.
class RunningJobs {
public:
  std::size_t size() const { return jobs_.size(); }
  bool empty() const { return jobs_.empty(); }
  auto begin() const { return jobs_.begin(); }
  auto end() const { return jobs_.end(); }

  void insert(const Running& job) { consider_for_kill(*jobs_.insert(job).first); }
  const Running& find(Seconds expected_end, JobIndex job) const { return *position(expected_end, job); }
  Running remove(Seconds expected_end, JobIndex job) {
    const auto found = position(expected_end, job);
    const Running removed = *found;
    const bool was_next = &*found == next_to_kill_;
    jobs_.erase(found);
    if (was_next) find_next_to_kill();
    return removed;
  }

  /// The job that is next to be killed, if any ever is.
  const Running* next_to_kill() const { return next_to_kill_; }

private:
  struct EndsSooner {
    bool operator()(const Running& a, const Running& b) const {
      return a.expected_end != b.expected_end ? a.expected_end < b.expected_end : a.job < b.job;
    }
  };
  using Jobs = boost::container::set<Running, EndsSooner>;

  Jobs::const_iterator position(Seconds expected_end, JobIndex job) const {
    return jobs_.find({.expected_end = expected_end, .job = job});
  }

  void consider_for_kill(const Running& job) {
    if (job.kill_at == never) return;
    if (next_to_kill_ == nullptr || job.kill_at < next_to_kill_->kill_at ||
        (job.kill_at == next_to_kill_->kill_at && EndsSooner()(job, *next_to_kill_))) {
      next_to_kill_ = &job;
    }
  }
  void find_next_to_kill() {
    next_to_kill_ = nullptr;
    for (const Running& job : jobs_) {
      if (next_to_kill_ != nullptr && job.expected_end >= next_to_kill_->kill_at) return;
      consider_for_kill(job);
    }
  }

  Jobs jobs_;
  const Running* next_to_kill_ = nullptr;
};

}  // namespace twinrack
