#pragma once

#include <vector>

#include "model/scheduler/history.hpp"

namespace twinrack {

/// Every attempt, by its job's submission, then task, then attempt. A job's attempts stand together even where a log
/// reuses ids, so an attempt is its job's last unless the next in this order has a `number` above 1.
std::vector<AttemptId> attempt_order(const History& history);

}  // namespace twinrack
