#include "model/analysis/period.hpp"

namespace twinrack {

Period period_of(const Run& run) {
  if (const auto& steady = run.steady_period) {
    const Period period{steady->from, steady->to == never ? run.end : steady->to, true};
    if (period.length() > Seconds{}) return period;
  }
  Period whole{run.end, run.end};
  for (const Attempt& attempt : run.history.attempts) {
    whole.from = std::min(whole.from, attempt.started_by == StartedBy::Log ? attempt.start : attempt.submit);
  }
  return whole;
}

}  // namespace twinrack
