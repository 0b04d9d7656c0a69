#pragma once

#include <vector>

#include "model/scheduler/history.hpp"

namespace twinrack {

/// Where and when a pending job is planned to run, if all jobs take their whole time limits.
struct Promise {
  AttemptId attempt = no_attempt;
  Interval when;
  std::vector<Share> shares;
};

}  // namespace twinrack
