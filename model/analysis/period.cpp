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

std::vector<Seconds> time_suspended(const History& history, Period period) {
  std::vector<Seconds> times;
  for (const Interruption& interruption : history.interruptions) {
    if (!interruption.suspended) continue;
    times.resize(history.attempts.size());
    const Seconds until = std::min(interruption.when.to, history.attempts[interruption.attempt].end);
    times[interruption.attempt] += period.overlap({interruption.when.from, until});
  }
  return times;
}

}  // namespace twinrack
