#pragma once

#include <cstdint>

#include "model/cluster/cluster.hpp"
#include "model/workload/workload.hpp"

namespace twinrack {

/// Gives each generated job a program that takes the job's runtime when it has `cluster` to itself. Jobs from one
/// script share a program. Every figure in it is assumed.
void give_typical_work(Workload& workload, const Cluster& cluster, std::uint64_t seed);

}  // namespace twinrack
