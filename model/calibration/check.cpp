#include "model/calibration/check.hpp"

#include <algorithm>
#include <cmath>

namespace twinrack {

ModelCheck check_model(const std::vector<Trial>& trials, const Cluster& cluster) {
  ModelCheck check;
  std::vector<double> errors;
  std::vector<double> spreads;
  for (const Trial& trial : trials) {
    check.cases.push_back({trial, predicted_time(trial, cluster)});
    errors.push_back(std::abs(check.cases.back().error()));
    spreads.push_back(trial.spread());
  }
  check.median_error = median_of(errors);
  check.largest_error = std::ranges::max(errors);
  check.median_spread = median_of(spreads);
  return check;
}

}  // namespace twinrack
