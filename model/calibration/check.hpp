#pragma once

#include <vector>

#include "model/calibration/trial.hpp"

namespace twinrack {

struct CheckedCase {
  Trial trial;
  Seconds predicted;

  /// As a fraction of the median time; above 0 if the model is too slow.
  double error() const { return predicted / trial.median() - 1; }
};

/// The model against a real machine.
struct ModelCheck {
  std::vector<CheckedCase> cases;
  double median_error = 0, largest_error = 0;  ///< Without their signs.
  double median_spread = 0;
};

/// Of at least one timed trial.
ModelCheck check_model(const std::vector<Trial>& trials, const Cluster& cluster);

}  // namespace twinrack
