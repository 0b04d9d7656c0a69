#pragma once

#include <string>
#include <vector>

#include "app/cli/study/local_player.hpp"
#include "app/cli/study/study_progress.hpp"

/// A sweep as a job array. Each task is the same `twinrack sweep` with `--share`: it simulates its part into the study
/// folder, and prints a line for each simulation. Slurm puts those in the folder too, where the submitter reads them.
namespace twinrack::cli {

struct JobArray {
  std::vector<std::string> arguments;  ///< Of `twinrack`, for each task.
  std::vector<std::string> sbatch_options;
  int tasks = 1;
};

/// Submits the array and waits for it. Ctrl-C and SIGTERM cancel it. The results are in the order of `units_of`.
std::vector<UnitResult> play_on_slurm(const study::Batch& batch, const JobArray& array,
                                      const study::StudyFolder& folder, StudyProgress& progress);

/// In task `share` of `shares`.
void play_share(const study::Batch& batch, int share, int shares, LocalPlayer& player);

}  // namespace twinrack::cli
