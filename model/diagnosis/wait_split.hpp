#pragma once

#include "model/diagnosis/backlog.hpp"
#include "model/diagnosis/causes.hpp"
#include "model/workload/random.hpp"

namespace twinrack {

/// What the counted jobs that wait for room, or on a limit, lack at one moment. Of a long and varied queue it asks an
/// even sample. The backlog must be prepared. Adds the work that it did to `steps`.
WaitSplit split_waiting(const Backlog& backlog, const Books& books, Random& random, double& steps);

}  // namespace twinrack
