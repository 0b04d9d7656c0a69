#pragma once

#include <vector>

#include "model/base/units.hpp"

namespace twinrack {

/// An amount that changes in steps, such as the CPUs allocated. It is 0 before the first.
class StepCurve {
public:
  struct Change {
    Seconds at;
    double by = 0;
  };

  StepCurve() = default;
  /// In any order. Those that never come are dropped.
  explicit StepCurve(std::vector<Change> changes);

  double at(Seconds moment) const;
  /// The mean over each of `buckets` equal parts of `range`. The cost hardly depends on the number of steps.
  std::vector<double> means(Interval range, int buckets) const;

private:
  struct Step {
    Seconds from;
    double level = 0;
    double area_before = 0;
  };

  Step step_at(Seconds moment) const;
  double area_until(Seconds moment) const;

  std::vector<Step> steps_;
};

/// Adds `amount` for a time.
inline void add_step(std::vector<StepCurve::Change>& changes, Interval when, double amount) {
  if (when.to <= when.from || amount == 0) return;
  changes.push_back({when.from, amount});
  changes.push_back({when.to, -amount});
}

}  // namespace twinrack
