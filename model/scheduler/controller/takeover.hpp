#pragma once

#include "model/scheduler/controller/controller.hpp"

/// Taking over the jobs that a snapshot found in a real Slurm.
namespace twinrack {

/// `never` for a job that is not from a snapshot. A replica may submit it a few seconds after it was seen.
inline Seconds takeover_time(const Job& job) { return std::max(job.seen.at, job.submit); }

/// Gives a job what the snapshot saw of it, once the moment of that has come: a running job starts on exactly what it
/// held, whatever the rules say now. Tells whether that leaves nothing to decide for it yet. If it is to run but the
/// platform has lost its nodes, it queues like a new job.
bool take_over(Controller& controller, JobIndex job);

}  // namespace twinrack
