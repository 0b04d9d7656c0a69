#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "model/scheduler/decision.hpp"
#include "model/scheduler/history.hpp"
#include "model/workload/dependency.hpp"

namespace twinrack {

/// Which jobs wait for which, and whether they may go ahead.
class Dependencies {
public:
  explicit Dependencies(std::span<const Job> jobs);

  /// The jobs that have this id: one, or all tasks of an array. They may not have been submitted yet.
  std::span<const JobIndex> with_id(JobId id);

  /// To be called when jobs that were not yet submitted have been replaced.
  void forget_ids() {
    by_id_.clear();
    known_.clear();
  }

  /// Tells whether Slurm accepts the job's dependency: it must be well formed and name jobs that it knows.
  bool is_valid(JobIndex job);
  void on_submit(JobIndex job);
  /// These add the jobs whose dependency may have changed to `affected`.
  void on_start(JobIndex job, Seconds now, std::vector<JobIndex>& affected);
  void on_requeue(JobIndex job);
  void on_end(JobIndex job, JobState state, Seconds now, std::vector<JobIndex>& affected);

  struct Verdict {
    enum class Kind : std::uint8_t { Met, Waiting, Never } kind = Kind::Met;
    JobIndex blocker = -1;
    Seconds ask_again = never;  ///< For after:12+5, which is met by time alone.
  };
  Verdict check(JobIndex job, Seconds now);

private:
  struct Progress {
    JobState state = JobState::Rejected;  ///< Until it is submitted.
    Seconds began = never;                ///< Its start, or its cancellation.
  };

  /// The jobs of one user with one name, for singleton.
  struct Namesakes {
    std::set<JobIndex> unfinished, running;
  };
  struct Known {
    std::uint64_t changes = 0;
    Seconds at = never;
    Verdict verdict;
  };

  Namesakes& namesakes(JobIndex job);
  const std::optional<Dependency>& dependency_of(JobIndex job);
  Verdict check(JobIndex job, const Dependency::Condition& condition, Seconds now);
  Verdict check(std::span<const JobIndex> targets, const Dependency::Condition& condition, Seconds now) const;
  void notify(JobIndex job, std::vector<JobIndex>& affected);

  std::span<const Job> jobs_;
  std::vector<JobIndex> by_id_;
  std::vector<Progress> progress_;  ///< Empty if no job has a dependency: then nothing is tracked.
  std::unordered_map<Symbol, std::optional<Dependency>> parsed_;
  std::unordered_map<JobIndex, std::set<JobIndex>> waiting_on_;  ///< By the job that they were last found to wait for.
  std::unordered_map<Symbol, std::unordered_map<Symbol, Namesakes>> namesakes_;  ///< By user and name.
  std::uint64_t changes_ = 0;                                                    ///< To `progress_`.
  std::unordered_map<const Dependency::Condition*, Known> known_;
};

}  // namespace twinrack
