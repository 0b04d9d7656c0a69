#pragma once

#include "model/scheduler/controller/controller.hpp"

/// Whether Slurm takes a job at all, and whether a partition will have it.
namespace twinrack {

/// Accepts the job, or records it as rejected with Slurm's error.
void submit_job(Controller& controller, JobIndex job);

/// Gives a pending job other partitions or another QOS; empty for no change. Gives Slurm's error if it refuses.
Symbol reroute_job(Controller& controller, JobIndex job, Symbol partitions, Symbol qos);

const Owner& owner_in(Controller& controller, JobIndex job, const Shape& shape);
Seconds time_limit_in(const Controller& controller, JobIndex job, const Shape& shape, const Owner& owner);

/// Why the partition will not run the job whatever is free; None if it will.
Reason partition_obstacle(const Controller& controller, JobIndex job, const Shape& shape, const Owner& owner);

}  // namespace twinrack
