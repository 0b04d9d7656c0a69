#include "model/diagnosis/diagnosis.hpp"

#include "model/analysis/consumption.hpp"

namespace twinrack {
namespace {

std::optional<Unused> unused_of(const std::vector<Consumption>& jobs, Period period, double Consumption::*held,
                                double Consumption::*used) {
  Unused unused;
  for (const Consumption& job : jobs) {
    if (!job.described || job.*held == 0) continue;
    unused.amount += std::max(0.0, job.*held - job.*used) / period.length().value;
    unused.of_known += job.*held / period.length().value;
  }
  return unused.of_known > 0 ? std::optional(unused) : std::nullopt;
}

}  // namespace

Diagnosis diagnose(const Run& run) {
  const Period period = period_of(run);
  const auto jobs = run.history.programs.empty() ? std::vector<Consumption>() : consumption_of(run, period);
  Diagnosis diagnosis{period,
                      idle_capacity(run),
                      unused_of(jobs, period, &Consumption::cores_held, &Consumption::cores_used),
                      unused_of(jobs, period, &Consumption::gpus_held, &Consumption::gpus_used),
                      held_time(run),
                      all_waits(run, period),
                      wait_tables(run, period)};
  diagnosis.bottleneck = find_bottleneck(run, diagnosis);
  return diagnosis;
}

}  // namespace twinrack
