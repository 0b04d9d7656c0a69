#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/study/pairing.hpp"
#include "model/study/target.hpp"

namespace twinrack::study {

/// All that a study keeps of one replica of one variant. Times are in seconds.
struct Sample {
  std::int64_t jobs = 0;
  std::int64_t not_run = 0, refused = 0;
  /// Over the jobs of the period that ran.
  std::optional<double> mean_wait, p95_wait, mean_turnaround;
  std::optional<double> cpu_utilisation, gpu_utilisation, watts;
  std::vector<double> wait_stretches;  ///< See stretch_means.
  std::vector<std::optional<double>> targets;

  Change change;  ///< From the same replica of the baseline.
  std::vector<double> change_stretches;

  std::string demand;
  std::vector<std::string> notes;
  /// Of replica 0 of a baseline: what limits it, and for a log `twinrack validate`'s verdict and its JSON.
  std::string bottleneck, trust, validation;
};

Sample sample_of(const Run& run, const Run& baseline, std::span<const Target> targets, bool by_owner);

/// Fills in what is said of a baseline only.
void describe_baseline(const Run& run, Sample& sample);

/// A run without what `sample_of` does not need of a baseline.
Run as_baseline(Run run);

}  // namespace twinrack::study
