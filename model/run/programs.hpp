#pragma once

#include <functional>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include "model/commands/scripts/performance.hpp"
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

  /// What an attempt has read of its script, and of the lines that were typed into it.
  struct Transcript {
    std::vector<ScriptReading> readings;
    std::size_t record = 0;  ///< In History::programs.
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

  /// Does nothing unless the job is there, and is waiting for a line or can be interrupted.
  void type(const TypedLine& line, Seconds now);
  bool awaits_typing(JobIndex job) const;
  /// Whether a job has begun to wait for a line since the last call.
  bool take_idled() { return std::exchange(has_idled_, false); }
  /// Null unless the attempt has started, and has a script.
  const Transcript* transcript_of(AttemptId attempt) const;
  Bytes written_home(Symbol user) const;

private:
  struct Course {
    AttemptId attempt = no_attempt;
    std::vector<Step> steps;  ///< The last is the current one.
    JobState outcome = JobState::Completed;
    NodeId home = 0;
    Seconds step_began = never;  ///< `never` while the job is suspended, or has no step left.
    /// Its steps cannot be slowed, so a timer ends it and they are only recorded.
    bool on_timer = false;
    bool awaits_typing = false;  ///< When it has no step left, it keeps its nodes.
    Transcript* transcript = nullptr;
  };

  struct Home {
    Bytes total;
    std::map<JobId, Bytes> by_job;
  };

  void start(Decision decision, Seconds now);
  void start_carried_over(Decision decision, const ApplicationClass& kind, Seconds now);
  void start_script(const std::shared_ptr<const Script>& script, JobIndex job, Course& course, Seconds now);
  void read(const std::shared_ptr<const Script>& script, JobIndex job, Course& course, Seconds now);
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
  std::unordered_map<AttemptId, Transcript> transcripts_;
  std::unordered_map<std::int64_t, JobIndex> at_terminal_;  ///< By id.
  int steps_under_way_ = 0;
  bool has_idled_ = false;
};

}  // namespace twinrack
