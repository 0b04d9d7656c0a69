#pragma once

#include <cstddef>

#include "model/demand/failures.hpp"
#include "model/run/arrivals.hpp"
#include "model/run/ended_jobs.hpp"
#include "model/run/playout.hpp"
#include "model/scheduler/scheduler.hpp"

namespace twinrack {

/// A scene that is played a moment at a time, and whose future can be changed on the way.
class Playout {
public:
  /// With `spare_jobs`, its history has that many blank attempts: it can then be looked at, but gives no run.
  Playout(Scene scene, const Stage& stage, std::size_t spare_jobs = 0);

  /// Plays the next thing that happens, unless that is after `until` or nothing more can happen.
  bool play_next(Seconds until);
  /// Takes over the jobs and events of a scene that differs only by having more of them. It refuses one that would not
  /// have come to the present in the same way, or that does not fit the spare jobs.
  bool adopt(Scene scene);
  /// Saves memory, if `EndedJobs::may_forget` the scene's jobs.
  void forget(EndedJobs& ended) { ended.forget(scene_.workload.jobs, submitted(), scheduler_.controller()); }
  Run finish() &&;

  /// All up to here has been played.
  Seconds now() const { return now_; }
  std::size_t submitted() const { return arrivals_.submitted(); }
  const Scene& scene() const { return scene_; }
  Scheduler& scheduler() { return scheduler_; }
  const Programs& programs() const { return programs_; }

private:
  Scheduler::Options scheduler_options(bool may_change, bool exhaustive);
  Seconds next_failure_or_repair(bool goes_on);
  void play_moment(Seconds now);

  Scene scene_;
  std::function<bool(Seconds)> stops_at_;
  Arrivals arrivals_;
  std::optional<NodeFailures> failures_;
  Scheduler scheduler_;
  SimulatedMachine& machine_;
  Programs programs_;
  std::size_t applied_ = 0, typed_ = 0;
  Seconds now_ = never * -1;
};

}  // namespace twinrack
