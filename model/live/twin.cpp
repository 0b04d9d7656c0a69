#include "model/live/twin.hpp"

#include "model/live/completion.hpp"

namespace twinrack::live {

std::int64_t Report::jobs_in(JobState state) const {
  if (state == JobState::Pending) return std::ssize(forecast.starts);
  return std::ranges::count_if(observation.jobs,
                               [&](const ObservedJob& job) { return job.state == state && job.id.number > 0; });
}

Report Twin::look() {
  Report report{observer_.observe()};
  Observation& observation = report.observation;
  if (options_.anonymise) anonymiser_.apply(observation);
  complete(observation);
  ledger_.settle(observation);
  report.habits = Habits(observation.past);
  report.scene = load_snapshot(report.snapshot());
  if (match_priorities(observation, report.scene)) report.scene = load_snapshot(report.snapshot());
  report.effort = options_.effort = affordable(report.scene, options_.effort);
  report.forecast = forecast_of(observation, report.scene, report.habits, report.effort);
  ledger_.keep(report.forecast, observation.now);
  report.drift = ledger_.drift();
  return report;
}

}  // namespace twinrack::live
