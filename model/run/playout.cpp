#include "model/run/playout.hpp"

#include <algorithm>

#include "model/run/arrivals.hpp"
#include "model/scheduler/scheduler.hpp"

namespace twinrack {

Run play_out(Scene scene, const Stage& stage) {
  const std::vector<Job>& jobs = scene.workload.jobs;
  const std::vector<TimedAction>& actions = scene.actions;
  Arrivals arrivals(scene.workload);
  Scheduler::Options options{scene.policy, scene.workload.calendar, !actions.empty(), stage.exhaustive};
  if (scene.workload.demand.users_wait) options.on_end = [&](JobIndex job, Seconds now) { arrivals.ended(job, now); };
  Scheduler scheduler(scene.cluster, jobs, options);
  SimulatedMachine& machine = stage.start_machine(scene.cluster, !scene.workload.programs.empty());
  Programs programs(scene, scheduler.history(), machine, stage.measure);
  std::size_t applied = 0;

  constexpr unsigned moments_between_reports = 512;
  for (unsigned moments = 1;; ++moments) {
    const Seconds next = std::min({programs.next_timer(), scheduler.next_wakeup(),
                                   arrivals.next(),
                                   applied < actions.size() ? actions[applied].at : never});
    if (next == never && !programs.on_machine()) break;
    if (stage.stops_at && stage.stops_at(next)) break;
    Seconds now;
    // A job's going on to its next step is nothing to the scheduler.
    do {
      now = machine.advance_to(next);
      if (programs.on_machine()) programs.follow_machine(now);
    } while (now < next && programs.next_timer() > now);
    scheduler.advance_to(now);

    const auto is_due = [&] { return applied < actions.size() && actions[applied].at <= now; };
    const auto has_arrived = [&] { return arrivals.next() <= now; };
    // Real nodes come free a moment after a program ends, so Slurm first places a job that arrives in that second.
    // A logged job's runtime includes that moment.
    if (scene.policy == Policy::Slurm && programs.next_timer() <= now && has_arrived() && !is_due() &&
        arrivals.peek().recorded.start == never) {
      while (has_arrived()) scheduler.submit(arrivals.take(now));
      for (const Decision decision : scheduler.decide_starts()) programs.carry_out(decision, now);
    }
    while (const auto ended = programs.take_ended(now)) scheduler.finished(ended->job, ended->state);
    // At one moment, a job can use a reservation made then, and a command can name a job submitted then.
    while (is_due() && !std::holds_alternative<ChangeJobs>(actions[applied].action))
      scheduler.apply(actions[applied++]);
    while (has_arrived()) scheduler.submit(arrivals.take(now));
    while (is_due()) scheduler.apply(actions[applied++]);

    for (const Decision decision : scheduler.decide()) programs.carry_out(decision, now);
    if (stage.progress && moments % moments_between_reports == 0) stage.progress(arrivals.submitted(), jobs.size(), now);
  }

  for (std::string& note : scheduler.notes()) scene.notes.push_back(std::move(note));
  for (std::string& note : programs.notes()) scene.notes.push_back(std::move(note));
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
          .history = std::move(scheduler.history()),
          .end = end,
.demand = std::move(scene.workload.demand)};
}

}  // namespace twinrack
