#pragma once

#include <functional>
#include <map>
#include <unordered_map>
#include <vector>

#include "model/run/job_timers.hpp"
#include "model/run/machine.hpp"
#include "model/run/scene.hpp"

namespace twinrack {

/// Runs a kernel on real cores, for at most the time given.
using RunOnRealCores = std::function<Measurement(const KernelCall&, Seconds timeout)>;

/// Runs what the scheduler starts. A job with a fixed runtime is a timer; one described by its work goes through its
/// steps on the machine. What each did is added to the history.
class Programs {
public:
  struct Ending {
    JobIndex job = 0;
    JobState state = JobState::Completed;
  };

  Programs(const Scene& scene, History& history, SimulatedMachine& machine, RunOnRealCores measure);

  void carry_out(Decision decision, Seconds now);
  /// When the next timer is due.
  Seconds next_timer() { return timers_.next(); }
  /// Whether the machine has something that will end.
  bool on_machine() const { return steps_under_way_ > 0; }
  /// To be called after each advance: starts the steps that follow those which ended.
  void follow_machine(Seconds now);
  /// A program that has ended by `now`, until there is none.
  std::optional<Ending> take_ended(Seconds now);
  /// The classes and the parts of jobs' work that had no effect.
  std::vector<std::string> notes() const;

private:
  struct Course {
    AttemptId attempt = no_attempt;
    std::vector<Step> steps;  ///< The last is the current one.
    JobState outcome = JobState::Completed;
    NodeId home = 0;
    Seconds step_began = never;  ///< `never` while the job is suspended, or has no step left.
    /// Its steps cannot be slowed, so a timer ends it and they are only recorded.
    bool on_timer = false;
  };

  struct Home {
    Bytes total;
    std::map<JobId, Bytes> by_job;
  };

  void start(Decision decision, Seconds now);
  void start_carried_over(Decision decision, const ApplicationClass& kind, Seconds now);
  void describe(const Program& program, JobIndex index, Course& course);
  void fill_home(const Work& work, const Attempt& attempt, Course& course, ProgramRecord& record);
  void note_idle_work(const Work& work, const Attempt& attempt, const NodeUses& uses);
  void measure(const Program& program, Course& course, ProgramRecord& record);
  void begin_step(JobIndex job, Course& course, Seconds now);
  void interrupt(JobIndex job, Course& course, Seconds now);
  void record(const Course& course, const Step& step, Interval when, Seconds alone, Bytes traffic);

  const Scene& scene_;
  History& history_;
  SimulatedMachine& machine_;
  RunOnRealCores measure_;
  JobTimers timers_;
  std::unordered_map<JobIndex, Course> courses_;
  std::map<MeasurementKey, Measurement> measurements_;
  std::map<std::string_view, std::vector<Symbol>> jobs_by_note_;
  std::unordered_map<Symbol, Home> homes_;  ///< By user.
  int steps_under_way_ = 0;
};

}  // namespace twinrack
