#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "app/cli/study/workers.hpp"
#include "model/study/batch.hpp"
#include "model/study/files/study_folder.hpp"

namespace twinrack::cli {

/// One simulation of a batch.
struct Unit {
  int replica = 0;  ///< From 0, whatever the batch's first.
  int variant = 0;  ///< From 1; 0 is the baseline.
};

/// Replica by replica, so that a stretch of them needs few baselines.
std::vector<Unit> units_of(const study::Batch& batch);

struct UnitResult {
  std::string name;  ///< Under which the study folder keeps `sample`.
  std::string sample, failure;
  bool was_reused = false;
};

/// `results` are in the order of `units_of`.
study::Played gather(const study::Batch& batch, std::span<const UnitResult> results);

/// Simulates on this machine, in worker processes.
class LocalPlayer {
public:
  /// Without a folder, nothing is kept or reused.
  LocalPlayer(const study::StudyFolder* folder, WorkerLimits limits);

  /// `done` gets an index into `units`. The baselines that they need are simulated first, asked for or not.
  void play(const study::Batch& batch, std::span<const Unit> units,
            const std::function<void(std::size_t, UnitResult)>& done);

  /// Removes the baseline runs that this player has not used. They are all that is large in a study folder.
  void tidy() const;

private:
  struct Baseline {
    UnitResult result;
    std::string run;  ///< As a run stream.
  };

  std::string work_on(const study::Batch& batch, Unit unit, const Baseline* baseline) const;

  const study::StudyFolder* folder_;
  WorkerLimits limits_;
  std::string program_;  ///< Another build may schedule otherwise.
  std::set<std::string> runs_used_;
};

}  // namespace twinrack::cli
