#pragma once

#include <cstdint>
#include <span>

#include "model/base/input_error.hpp"
#include "model/workload/workload.hpp"

namespace twinrack {

/// Grows or shrinks a workload by whole weeks of single users, which keeps daily rhythms and bursts.
///
/// `factors` has one for each job. Among the jobs that share a factor, a partition and the use of GPUs, the work
/// becomes that many times as much. A larger factor only adds jobs to those of a smaller one, each with the same id and
/// time. Jobs outside the steady period stay as they are. Throws InputError, naming `where`, if the jobs get too many.
void resample(Workload& workload, std::span<const double> factors, std::uint64_t seed, Location where);

}  // namespace twinrack
