#pragma once

#include "model/diagnosis/backlog.hpp"
#include "model/diagnosis/causes.hpp"
#include "model/diagnosis/occupancy.hpp"

namespace twinrack {

struct IdleSplit {
  PerIdleCause<> cores{}, gpus{};
};

/// Gives each idle core and GPU of one moment a cause. Waiting jobs claim what is idle, each no more than it would
/// take, and what none claims has no demand. The backlog must be prepared. Adds the work that it did to `steps`.
IdleSplit split_idle(const Run& run, const NodeSnapshot& nodes, const Backlog& backlog, double& steps);

}  // namespace twinrack
