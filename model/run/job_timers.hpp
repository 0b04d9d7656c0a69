#pragma once

#include <queue>
#include <span>
#include <utility>
#include <vector>

#include "model/scheduler/decision.hpp"
#include "model/workload/job.hpp"

namespace twinrack {

/// Runs jobs whose runtime is fixed: each is only a timer, which stands still while the job is suspended.
class JobTimers {
public:
  explicit JobTimers(std::span<const Job> jobs) : jobs_(jobs), due_(jobs.size(), never) {}

  void carry_out(Decision decision, Seconds now) {
    Seconds& due = due_[decision.job];
    switch (decision.kind) {
      case Decision::Kind::Start: due = now + jobs_[decision.job].runtime; break;
      case Decision::Kind::Kill: due = never; return;
      case Decision::Kind::Suspend: due = now - due; return;
      case Decision::Kind::Resume: due = now - due; break;
    }
    if (due != never) timers_.emplace(due.value, decision.job);
  }

  /// When the next program ends.
  Seconds next() {
    while (!timers_.empty() && timers_.top().first != due_[timers_.top().second].value) timers_.pop();
    return timers_.empty() ? never : Seconds{timers_.top().first};
  }

  /// The job that `next` spoke of.
  JobIndex pop() {
    const JobIndex job = timers_.top().second;
    timers_.pop();
    due_[job] = never;
    return job;
  }

private:
  using Timer = std::pair<double, JobIndex>;

  std::span<const Job> jobs_;
  std::vector<Seconds> due_;  ///< When each job ends; while it is suspended, minus the time that it has left.
  std::priority_queue<Timer, std::vector<Timer>, std::greater<>> timers_;
};

}  // namespace twinrack
