#include "model/run/playout.hpp"

#include <algorithm>

#include "model/run/job_timers.hpp"
#include "model/scheduler/scheduler.hpp"

namespace twinrack {

Run play_out(Scene scene, const ClockSource& start_clock, const ProgressCallback& progress, bool exhaustive) {
  const std::vector<Job>& jobs = scene.workload.jobs;
  const std::vector<TimedAction>& actions = scene.actions;
  Scheduler scheduler(scene.cluster, jobs, {scene.policy, scene.workload.calendar, !actions.empty(), exhaustive});
  JobTimers timers(jobs);
  Clock& clock = start_clock(scene.cluster);
  std::size_t submitted = 0;
  std::size_t applied = 0;

  constexpr unsigned moments_between_reports = 512;
  for (unsigned moments = 1;; ++moments) {
    const Seconds next =
        std::min({timers.next(), scheduler.next_wakeup(), submitted < jobs.size() ? jobs[submitted].submit : never,
                  applied < actions.size() ? actions[applied].at : never});
    if (next == never) break;
    const Seconds now = clock.advance_to(next);
    scheduler.advance_to(now);

    const auto is_due = [&] { return applied < actions.size() && actions[applied].at <= now; };
    const auto has_arrived = [&] { return submitted < jobs.size() && jobs[submitted].submit <= now; };
    // Real nodes come free a moment after a program ends, so Slurm first places a job that arrives in that second.
    // A logged job's runtime includes that moment.
    if (scene.policy == Policy::Slurm && timers.next() <= now && has_arrived() && !is_due() &&
        jobs[submitted].recorded.start == never) {
      while (has_arrived()) scheduler.submit(static_cast<JobIndex>(submitted++));
      for (const Decision decision : scheduler.decide_starts()) timers.carry_out(decision, now);
    }
    while (timers.next() <= now) {
      const JobIndex job = timers.pop();
      scheduler.finished(job, jobs[job].outcome);
    }
    // At one moment, a job can use a reservation made then, and a command can name a job submitted then.
    while (is_due() && !std::holds_alternative<ChangeJobs>(actions[applied].action))
      scheduler.apply(actions[applied++]);
    while (has_arrived()) scheduler.submit(static_cast<JobIndex>(submitted++));
    while (is_due()) scheduler.apply(actions[applied++]);

    for (const Decision decision : scheduler.decide()) timers.carry_out(decision, now);
    if (progress && moments % moments_between_reports == 0) progress(submitted, jobs.size(), now);
  }

  for (std::string& note : scheduler.notes()) scene.notes.push_back(std::move(note));
  const Seconds end = scheduler.last_activity();
  return {.title = std::move(scene.title),
          .policy = scene.policy,
          .seed = scene.seed,
          .cluster = std::move(scene.cluster),
          .platform_yaml = std::move(scene.platform_yaml),
          .calendar = scene.workload.calendar,
          .steady_period = scene.workload.steady_period,
          .left_out = std::move(scene.workload.left_out),
          .notes = std::move(scene.notes),
          .history = std::move(scheduler).take_history(),
          .end = end};
}

}  // namespace twinrack
