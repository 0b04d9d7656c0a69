#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "model/scheduler/controller/queue.hpp"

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
  int reservation = -1;
  AttemptId preemptor = no_attempt;  ///< Set during its grace time.
};

/// The jobs that hold resources, the one expected to end first in front.
class RunningJobs {
public:
  std::size_t size() const { return jobs_.size(); }
  bool empty() const { return jobs_.empty(); }
  // Kept back to front, so that the job that ends next is cheap to remove.
  const Running& operator[](std::size_t index) const { return jobs_[jobs_.size() - 1 - index]; }
  auto begin() const { return jobs_.rbegin(); }
  auto end() const { return jobs_.rend(); }

  void insert(const Running& job) { jobs_.insert(position(job.expected_end, job.job), job); }
  const Running& find(Seconds expected_end, JobIndex job) const { return *position(expected_end, job); }
  Running remove(Seconds expected_end, JobIndex job) {
    const auto found = position(expected_end, job);
    const Running removed = *found;
    jobs_.erase(found);
    return removed;
  }

  /// The job that is next to be killed, if any ever is.
  const Running* next_to_kill() const {
    const Running* next = nullptr;
    for (const Running& job : *this) {
      if (next != nullptr && job.expected_end >= next->kill_at) break;
      if (job.kill_at < (next == nullptr ? never : next->kill_at)) next = &job;
    }
    return next;
  }

private:
  std::vector<Running>::const_iterator position(Seconds expected_end, JobIndex job) const {
    return std::ranges::partition_point(jobs_, [&](const Running& other) {
      return other.expected_end > expected_end || (other.expected_end == expected_end && other.job > job);
    });
  }

  std::vector<Running> jobs_;
};

}  // namespace twinrack
