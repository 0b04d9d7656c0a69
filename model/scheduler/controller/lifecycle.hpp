#pragma once

#include <span>

#include "model/scheduler/controller/controller.hpp"

/// A job's way from the queue onto nodes and off them.
namespace twinrack {

/// How long plans expect a job with this limit to hold its nodes.
Seconds planned_duration(const Controller& controller, JobIndex job, Seconds time_limit);

/// Takes the entry from the queue and starts it. A job that its log cancelled while pending only leaves the queue.
/// `entry` is a copy because the queue's own moves.
void start_job(Controller& controller, Entry entry, std::span<const Share> placement, StartedBy by);

/// Starts a job that was running when its log began, if there is room.
bool start_as_recorded(Controller& controller, const Entry& entry);

/// Records how the current attempt ended, and frees what it held.
void end_attempt(Controller& controller, JobIndex job, JobState state);
/// Ends a job for good, whatever its phase.
void end_job(Controller& controller, JobIndex job, JobState state);
/// Ends a running attempt. The job is submitted again if it allows that, or if an admin `insists`.
void requeue_job(Controller& controller, JobIndex job, JobState state, bool insists = false);
/// Ends the jobs that have reached their time limit or the end of their grace time.
void kill_overdue_jobs(Controller& controller);

/// Gives a running job another time limit, or a preemptor that ends it by `deadline`.
void set_time_limit(Controller& controller, JobIndex job, Seconds time_limit);
void set_preemptor(Controller& controller, JobIndex job, AttemptId preemptor, Seconds deadline);

/// How the site treats a running job that is preempted.
PreemptMode preempt_mode_of(const Controller& controller, const Running& job);
/// Cancels, requeues or suspends it, at once.
void preempt_job(Controller& controller, JobIndex job, AttemptId preemptor);

/// `by` is no_attempt for an admin.
void suspend_job(Controller& controller, JobIndex job, AttemptId by);
/// An admin's resume. The job goes on once its cores are free.
void allow_resumption(Controller& controller, JobIndex job);
/// Lets suspended jobs go on whose cores nobody else uses.
void resume_jobs(Controller& controller);

}  // namespace twinrack
