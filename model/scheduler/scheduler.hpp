#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/base/calendar.hpp"
#include "model/scheduler/action.hpp"
#include "model/scheduler/decision.hpp"
#include "model/scheduler/history.hpp"
#include "model/scheduler/policy.hpp"

namespace twinrack {

struct Controller;
class Strategy;

/// Told what happened, it answers with decisions, and keeps the reason for each. It has no clock and runs no job.
class Scheduler {
public:
  struct Options {
    Policy policy = Policy::Slurm;
    Calendar calendar;
    bool has_actions = false;  ///< Whether `apply` will be called.
    /// Runs every periodic pass in full. The outcome is the same, which is what this is for.
    bool exhaustive = false;
    /// If set, told of each job that is rejected or has ended for good.
    std::function<void(JobIndex, Seconds now)> on_end;
    Symbol known_user;  ///< Has a share from the start, so that a first job does not change the past.
  };

  /// `cluster` and `jobs` must outlive it.
  Scheduler(const Cluster& cluster, std::span<const Job> jobs, const Options& options);
  ~Scheduler();

  /// Everything below happens at the time last given here.
  void advance_to(Seconds now);
  /// Each user's jobs are submitted in their order.
  void submit(JobIndex job);
  /// The job's program ended by itself.
  void finished(JobIndex job, JobState state);
  void apply(const TimedAction& action);

  /// To be called after all that happens at one moment. The result holds until the next call.
  std::span<const Decision> decide();
  /// The same before all of this moment's ends are known, so no job is killed for its time limit.
  std::span<const Decision> decide_starts();
  /// When `decide` is next due if nothing happens before.
  Seconds next_wakeup() const;

  /// When a job was last submitted, started or ended, or a command given.
  Seconds last_activity() const;
  /// What jobs asked for that is not modelled.
  std::vector<std::string> notes() const;
  /// Its `stints` and `programs` are for whoever runs the jobs to fill.
  History& history();
  /// For whoever shows how things stand.
  Controller& controller() { return *controller_; }

private:
  std::unique_ptr<Controller> controller_;
  std::unique_ptr<Strategy> strategy_;
  std::vector<Decision> decided_;
  Seconds next_reservation_change_ = never;
};

}  // namespace twinrack
