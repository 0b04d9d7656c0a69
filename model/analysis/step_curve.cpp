#include "model/analysis/step_curve.hpp"

#include <algorithm>

#include "model/analysis/time_order.hpp"
#include "model/base/large_list.hpp"

namespace twinrack {

StepCurve::StepCurve(std::vector<Change> changes) {
  std::erase_if(changes, [](const Change& change) { return change.at == never || change.by == 0; });
  sort_by_time(changes, &Change::at);
  reserve_large(steps_, changes.size());
  for (const Change& change : changes) {
    if (steps_.empty() || steps_.back().from != change.at) {
      steps_.push_back({change.at, at(change.at), area_until(change.at)});
    }
    steps_.back().level += change.by;
  }
}

StepCurve::Step StepCurve::step_at(Seconds moment) const {
  if (!steps_.empty() && steps_.back().from <= moment) return steps_.back();
  const auto after = std::ranges::upper_bound(steps_, moment.value, {}, [](const Step& s) { return s.from.value; });
  return after == steps_.begin() ? Step{moment} : *(after - 1);
}

double StepCurve::at(Seconds moment) const { return step_at(moment).level; }

double StepCurve::area_until(Seconds moment) const {
  const Step step = step_at(moment);
  return step.area_before + step.level * (moment - step.from).value;
}

std::vector<double> StepCurve::means(Interval range, int buckets) const {
  std::vector<double> result;
  const Seconds width = (range.to - range.from) / buckets;
  for (int i = 0; i < buckets; ++i) {
    const Seconds from = range.from + width * i;
    result.push_back((area_until(from + width) - area_until(from)) / width.value);
  }
  return result;
}

}  // namespace twinrack
