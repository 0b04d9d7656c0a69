#pragma once

#include <queue>
#include <utility>
#include <vector>

#include "model/base/units.hpp"
#include "model/scheduler/decision.hpp"

namespace twinrack {

/// Runs jobs whose runtime is fixed: each is only a timer, which stands still while the job is suspended.
class JobTimers {
public:
  explicit JobTimers(std::size_t jobs) : due_(jobs, never) {}

  void start(JobIndex job, Seconds due) {
    due_[job] = due;
    timers_.emplace(due.value, job);
  }

  /// Any decision but a start.
  void carry_out(Decision decision, Seconds now) {
    Seconds& due = due_[decision.job];
    if (due == never) return;
    due = decision.kind == Decision::Kind::Kill ? never : now - due;
    if (decision.kind == Decision::Kind::Resume) timers_.emplace(due.value, decision.job);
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

  std::vector<Seconds> due_;  ///< When each job ends; while it is suspended, minus the time that it has left.
  std::priority_queue<Timer, std::vector<Timer>, std::greater<>> timers_;
};

}  // namespace twinrack
