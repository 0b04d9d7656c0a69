#include "model/diagnosis/diagnosis.hpp"

#include "model/analysis/consumption.hpp"

namespace twinrack {
namespace {

void add_unused(std::optional<Unused>& unused, double held, double used, Period period) {
  if (held == 0) return;
  if (!unused) unused.emplace();
  unused->amount += std::max(0.0, held - used) / period.length().value;
  unused->of_known += held / period.length().value;
}

}  // namespace

Diagnosis diagnose(const Run& run) {
  const Period period = period_of(run);
  Diagnosis diagnosis{.period = period,
                      .capacity = idle_capacity(run),
                      .held = held_time(run),
                      .all_jobs = all_waits(run, period),
                      .waits = wait_tables(run, period)};
  const ConsumptionMeter meter(run, period);
  for (const ProgramRecord& program : run.history.programs) {
    const Consumption job = meter.at(program.attempt);
    if (!job.described) continue;
    add_unused(diagnosis.unused_cores, job.cores_held, job.cores_used, period);
    add_unused(diagnosis.unused_gpus, job.gpus_held, job.gpus_used, period);
  }
  diagnosis.bottleneck = find_bottleneck(run, diagnosis);
  return diagnosis;
}

}  // namespace twinrack
