#pragma once

#include <queue>
#include <utility>
#include <vector>

#include "model/scheduler/decision.hpp"
#include "model/workload/workload.hpp"

namespace twinrack {

/// Users who wait for results before they submit more.
///
/// A user submits their jobs in order, and each only when all have ended that had ended by then in the log; without a
/// log, all that would have ended had none waited. No job comes earlier than in the workload, so a replay that matches
/// its log submits just as the log does. Not modelled: users who submit more, or sooner, because the cluster is quick.
class WaitingUsers {
public:
  /// A user's pauses longer than this shrink to it while they are behind, which is how they catch up. Assumed.
  static constexpr Seconds longest_pause = hour;
  /// After so long, a user submits without the result. Assumed.
  static constexpr Seconds patience = week;

  /// Changes the times of the workload's jobs as they are taken.
  explicit WaitingUsers(Workload& workload);

  /// When a job is next submitted, if none ends before.
  Seconds next() const { return due_.empty() ? never : Seconds{due_.top().first}; }
  JobIndex peek() const { return due_.top().second; }
  JobIndex take(Seconds now);
  void ended(JobIndex job, Seconds now);

private:
  struct Link {
    JobIndex next = -1;     ///< Of the same user.
    JobIndex awaiter = -1;  ///< The first that needs its result.
    int results_due = 0;
    Seconds think;     ///< From its end to the awaiter's submission.
    Seconds planned;   ///< Its time in the workload.
    Seconds earliest;  ///< As far as is known.
    bool is_next = false, is_taken = false;
  };

  void link_users();
  void offer(JobIndex job);

  Workload& workload_;
  std::vector<Link> links_;
  using Due = std::pair<double, JobIndex>;
  std::priority_queue<Due, std::vector<Due>, std::greater<>> due_;
};

}  // namespace twinrack
