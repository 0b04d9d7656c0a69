#include "model/analysis/summary.hpp"

#include <algorithm>
#include <unordered_map>

#include "model/analysis/attempt_order.hpp"
#include "model/analysis/consumption.hpp"

namespace twinrack {
namespace {

using ReasonTally = std::unordered_map<Symbol, std::int64_t>;

std::vector<ReasonCount> commonest_first(const ReasonTally& tally) {
  std::vector<ReasonCount> counts;
  counts.reserve(tally.size());
  for (const auto& [reason, jobs] : tally) counts.push_back({reason, jobs});
  std::ranges::sort(counts, [](const ReasonCount& a, const ReasonCount& b) {
    return a.jobs != b.jobs ? a.jobs > b.jobs : a.reason.str() < b.reason.str();
  });
  return counts;
}

void count_jobs(const Run& run, Summary& summary) {
  const std::vector<Attempt>& attempts = run.history.attempts;
  const std::vector<AttemptId> order = attempt_order(run.history);
  ReasonTally pending;
  ReasonTally rejected;
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i + 1 < order.size() && attempts[order[i + 1]].number != 1) continue;
    const Attempt& last = attempts[order[i]];
    ++summary.jobs_simulated;
    ++summary.jobs_by_state.at(static_cast<std::size_t>(last.state));
    if (last.state == JobState::Pending) ++pending[last.reason];
    if (last.state == JobState::Rejected) ++rejected[last.reason];
  }
  summary.attempts = std::ssize(attempts);
  summary.pending_reasons = commonest_first(pending);
  summary.rejection_reasons = commonest_first(rejected);
  summary.jobs_left_out = total_jobs(run.left_out);
}

void measure_waits(const Run& run, Summary& summary) {
  const std::vector<Attempt>& attempts = run.history.attempts;
  const std::vector<Seconds> suspended = time_suspended(run.history, {Seconds{} - never, run.end});
  std::vector<Seconds> waits;
  waits.reserve(attempts.size());
  double slowdowns = 0;
  for (std::size_t id = 0; id < attempts.size(); ++id) {
    const Attempt& attempt = attempts[id];
    if (!attempt.started() || !summary.period.counts_wait_of(attempt)) continue;
    waits.push_back(attempt.start - attempt.submit);
    summary.backfilled += attempt.started_by == StartedBy::Backfill ? 1 : 0;
    const Seconds end = std::min(attempt.end, run.end);
    const Seconds ran = end - attempt.start - (suspended.empty() ? Seconds{} : suspended[id]);
    slowdowns += std::max(1.0, (end - attempt.submit) / std::max(ran, slowdown_bound));
  }
  summary.waits_counted = std::ssize(waits);
  summary.mean_bounded_slowdown = fraction(slowdowns, static_cast<double>(waits.size()));
  summary.wait = statistics_of(std::move(waits));
}

void measure_utilisation(const Run& run, Summary& summary) {
  const std::vector<Attempt>& attempts = run.history.attempts;
  if (std::ranges::none_of(attempts, &Attempt::started)) return;
  const std::vector<Seconds> suspended = time_suspended(run.history, summary.period);
  Seconds cpu_time;
  Seconds memory_time;
  Seconds gpu_time;
  for (std::size_t id = 0; id < attempts.size(); ++id) {
    const Attempt& attempt = attempts[id];
    const Seconds held = summary.period.overlap({attempt.start, attempt.end});
    cpu_time += (suspended.empty() ? held : held - suspended[id]) * static_cast<double>(attempt.tres.cpus);
    memory_time += held * static_cast<double>(attempt.tres.memory.value);
    gpu_time += held * static_cast<double>(attempt.tres.gpus);
  }
  const Tres capacity = run.cluster.capacity();
  const auto share = [&](Seconds used, std::int64_t total) {
    return fraction(used.value, summary.period.length().value * static_cast<double>(total));
  };
  summary.cpu_utilisation = share(cpu_time, capacity.cpus);
  summary.gpu_utilisation = share(gpu_time, capacity.gpus);
  if (run.cluster.slurm.memory_is_consumable) summary.memory_utilisation = share(memory_time, capacity.memory.value);
}

void measure_consumption(const Run& run, Summary& summary) {
  const History& history = run.history;
  const ConsumptionMeter meter(run, summary.period);
  if (const std::optional<Power> power = power_of(run.cluster)) {
    summary.energy = power->idle * summary.period.length();
    for (AttemptId id = 0; id < std::ssize(history.attempts); ++id) *summary.energy += meter.at(id).above_idle;
  }
  std::vector<bool> described(history.attempts.size());
  Consumption total;
  double memory_held = 0;
  double memory_used = 0;
  for (const ProgramRecord& program : history.programs) {
    const Consumption job = meter.at(program.attempt);
    const Attempt& attempt = history.attempts[program.attempt];
    if (program.measured != never) summary.in_the_loop.push_back(program);
    if (!job.described) continue;
    described[program.attempt] = true;
    total = {total.cores_held + job.cores_held, total.cores_used + job.cores_used, total.gpus_held + job.gpus_held,
             total.gpus_used + job.gpus_used};
    if (program.peak_memory.value == 0) continue;
    const double seconds = summary.period.overlap({attempt.start, attempt.end}).value;
    memory_held += seconds * static_cast<double>(attempt.tres.memory.value);
    memory_used += seconds * static_cast<double>(program.peak_memory.value);
  }
  summary.cpu_efficiency = fraction(total.cores_used, total.cores_held);
  summary.gpu_efficiency = fraction(total.gpus_used, total.gpus_held);
  summary.memory_efficiency = fraction(memory_used, memory_held);

  double taken = 0;
  double lost = 0;
  for (const Stint& stint : history.stints) {
    const Seconds length = stint.when.to - stint.when.from;
    if (!described[stint.attempt]) continue;
    taken += summary.period.overlap(stint.when).value;
    if (stint.shared) lost += summary.period.overlap(stint.when).value * (1 - stint.alone / length);
  }
  summary.contention = fraction(lost, taken);
}

}  // namespace

Summary summarise(const Run& run) {
  Summary summary;
  summary.period = period_of(run);
  count_jobs(run, summary);
  measure_waits(run, summary);
  measure_utilisation(run, summary);
  measure_consumption(run, summary);
  return summary;
}

std::int64_t total_jobs(const std::vector<LeftOut>& left_out) {
  std::int64_t total = 0;
  for (const LeftOut& group : left_out) total += group.count;
  return total;
}

}  // namespace twinrack
