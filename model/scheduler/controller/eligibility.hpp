#pragma once

#include <optional>

#include "model/scheduler/controller/controller.hpp"

/// How accepted jobs get into the queue, past holds, begin times, dependencies and array throttles; and their order.
namespace twinrack {

/// Looks at the jobs in `to_review` and those whose timer is due, and leaves the queue up to date.
void review_jobs(Controller& controller);

/// Takes a queued job out of the queue, to be reviewed again.
void withdraw_job(Controller& controller, JobIndex job);

/// The same for all jobs whose reservation has ended.
void withdraw_from_closed_reservations(Controller& controller);

/// Lets the next task of the job's array in, if the job counted towards a throttle.
void free_array_slot(Controller& controller, JobIndex job);

/// The job's entry for one of its partitions, unless that partition will not run it.
std::optional<Entry> entry_for(Controller& controller, JobIndex job, int choice);
/// The same, whether or not the job may run there.
Entry unchecked_entry(Controller& controller, JobIndex job, int choice);

/// Adds the entry's priority, as it is now, to the history.
void record_priority(Controller& controller, const Entry& entry);

}  // namespace twinrack
