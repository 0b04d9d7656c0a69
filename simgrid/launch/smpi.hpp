#pragma once

#include "model/work/layout.hpp"
#include "simgrid/launch/native.hpp"

namespace twinrack {

/// Runs a checked call's real code through smpirun, with its ranks on `uses` and nothing else on the cluster. The time
/// is simulated; `timeout` is real. A run that would not fit in this machine's memory gives a `failure` at once.
KernelResult run_smpi(const KernelCall& call, const Cluster& cluster, const NodeUses& uses,
                      Seconds timeout = minute * 10);

/// As `checked`, but a default size or count of iterations is lowered where many ranks would make SMPI slow or large.
KernelCall checked_for_smpi(const KernelCall& call);

}  // namespace twinrack
