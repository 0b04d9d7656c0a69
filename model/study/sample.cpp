#include "model/study/sample.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "model/analysis/run_wording.hpp"
#include "model/analysis/summary.hpp"
#include "model/diagnosis/diagnosis.hpp"
#include "model/formats/results_json.hpp"
#include "model/study/estimate.hpp"

namespace twinrack::study {
namespace {

void measure_jobs(std::span<const JobResult> jobs, Sample& sample) {
  std::vector<Seconds> waits;
  std::vector<double> in_order;
  Seconds turnaround;
  for (const JobResult& job : jobs) {
    sample.not_run += job.ran() ? 0 : 1;
    sample.refused += job.refused ? 1 : 0;
    if (!job.ran() || !job.in_period) continue;
    waits.push_back(job.wait);
    in_order.push_back(job.wait.value);
    turnaround += job.turnaround;
  }
  sample.jobs = std::ssize(jobs);
  sample.wait_stretches = stretch_means(in_order);
  sample.mean_turnaround = fraction(turnaround.value, static_cast<double>(waits.size()));
  if (const auto wait = statistics_of(std::move(waits))) {
    sample.mean_wait = wait->mean.value;
    sample.p95_wait = wait->p95.value;
  }
}

std::vector<double> changes_in_order(const Pairing& pairing) {
  std::vector<double> changes;
  for (const auto& [before, after] : pairing.pairs) {
    if (before.in_period && before.ran() && after.ran()) changes.push_back((after.wait - before.wait).value);
  }
  return changes;
}

}  // namespace

Sample sample_of(const Run& run, const Run& baseline, std::span<const Target> targets, bool by_owner) {
  const Summary summary = summarise(run);
  Sample sample{.cpu_utilisation = summary.cpu_utilisation, .gpu_utilisation = summary.gpu_utilisation};
  if (summary.energy) sample.watts = fraction(summary.energy->value, summary.period.length().value);
  const std::vector<JobResult> jobs = job_results(run);
  measure_jobs(jobs, sample);
  for (const Target& target : targets) sample.targets.push_back(measure(target, run, jobs));

  const Pairing pairing = pair_jobs(baseline, run);
  sample.change = change_between(baseline, run, pairing, by_owner);
  sample.change_stretches = stretch_means(changes_in_order(pairing));
  sample.demand = demand_text(run.demand);
  sample.notes = notes_of(run);
  return sample;
}

void describe_baseline(const Run& run, Sample& sample) {
  const ClusterBottleneck bottleneck = diagnose(run).bottleneck;
  sample.bottleneck = bottleneck.headline + ' ' + bottleneck.text;
  if (!run.demand.is_plain() || !has_recorded_starts(run)) return;
  const Validation validation = validate(run);
  sample.trust = validation.verdict;
  sample.validation = json_text(validation_json(run, validation));
}

Run as_baseline(Run run) {
  History& all = run.history;
  all = {.attempts = std::move(all.attempts),
         .requests = std::move(all.requests),
         .shares = std::move(all.shares),
         .interruptions = std::move(all.interruptions)};
  return run;
}

}  // namespace twinrack::study
