#include "model/analysis/actual_use.hpp"

#include <algorithm>

#include "model/analysis/consumption.hpp"

namespace twinrack {
namespace {

/// Calls `add(attempt, when, sign)` so that the signs add up to 1 while a job runs on nodes, and to 0 otherwise.
void for_each_running_time(const History& history, auto add) {
  for (AttemptId id = 0; id < std::ssize(history.attempts); ++id) {
    const Attempt& job = history.attempts[id];
    if (job.share_count > 0) add(id, Interval{job.start, job.end}, 1);
  }
  for (const Interruption& stop : history.interruptions) {
    if (stop.suspended)
      add(stop.attempt, Interval{stop.when.from, std::min(stop.when.to, history.attempts[stop.attempt].end)}, -1);
  }
}

}  // namespace

ActualUse::ActualUse(const Playback& playback) : playback_(playback), history_(playback.run().history) {
  describe_jobs();
  if (is_known()) build_use_curves();
  build_traffic_curves();
  build_power_curve();
}

void ActualUse::describe_jobs() {
  std::vector<IntervalIndex::Entry> logins;
  for (const ProgramRecord& program : history_.programs) {
    const Attempt& job = history_.attempts[program.attempt];
    if (job.started_by == StartedBy::Login) logins.push_back({{job.start, job.end}, program.attempt});
    if (job.share_count == 0 || program.recorded != never) continue;
    jobs_.resize(history_.attempts.size());
    Described& described = jobs_[program.attempt];
    for (const Share& share : history_.shares_of(job))
      described.cores += static_cast<float>(share.cores * share.node_count);
    // Work need not say how much memory it takes.
    const bool has_peak = program.peak_memory.value > 0 && job.tres.memory.value > 0;
    described.memory =
        has_peak
            ? std::min(1.F, static_cast<float>(program.peak_memory.value) / static_cast<float>(job.tres.memory.value))
            : 1;
  }
  logins_ = IntervalIndex(std::move(logins));
  if (!is_known()) return;
  const std::vector<Consumption> consumed =
      consumption_of(playback_.run(), {playback_.span().from, playback_.span().to});
  for (std::size_t id = 0; id < jobs_.size(); ++id) {
    if (consumed[id].cores_held > 0)
      jobs_[id].efficiency = static_cast<float>(consumed[id].cores_used / consumed[id].cores_held);
  }
}

void ActualUse::build_use_curves() {
  std::vector<StepCurve::Change> cpus, memory, gpus;
  for_each_running_time(history_, [&](AttemptId id, Interval when, int sign) {
    const Tres& held = history_.attempts[id].tres;
    if (sign > 0)
      add_step(memory, when, static_cast<double>(held.memory.value) * (is_known(id) ? jobs_[id].memory : 1));
    if (is_known(id)) return;
    add_step(cpus, when, static_cast<double>(sign * held.cpus));
    add_step(gpus, when, static_cast<double>(sign * held.gpus));
  });
  for (const Stint& stint : history_.stints) {
    if (!is_known(stint.attempt)) continue;
    const auto held = static_cast<double>(history_.attempts[stint.attempt].tres.cpus);
    add_step(cpus, stint.when, held * stint.busy_cores / jobs_[stint.attempt].cores);
    add_step(gpus, stint.when, stint.busy_gpus);
  }
  curves_.cpus = StepCurve(std::move(cpus));
  curves_.memory = StepCurve(std::move(memory));
  curves_.gpus = StepCurve(std::move(gpus));
}

void ActualUse::build_traffic_curves() {
  std::vector<StepCurve::Change> network, read, written;
  for (const Stint& stint : history_.stints) {
    if (stint.bytes > 0)
      add_step(stint.activity == Activity::Network ? network
               : stint.writes                      ? written
                                                   : read,
               stint.when, rate_of(stint).value);
  }
  uses_network_ = !network.empty();
  uses_storage_ = !read.empty() || !written.empty();
  curves_.network = StepCurve(std::move(network));
  curves_.read = StepCurve(std::move(read));
  curves_.written = StepCurve(std::move(written));
}

void ActualUse::build_power_curve() {
  const Run& run = playback_.run();
  const std::optional<Joules> idle_second = cluster_energy(run.cluster, {}, {Seconds{}, Seconds{1}});
  if (!idle_second) return;
  idle_power_ = Watts{idle_second->value};
  std::vector<StepCurve::Change> watts;
  for_each_running_time(history_, [&](AttemptId id, Interval when, int sign) {
    if (is_known(id)) return;
    const Draw draw = draw_of(run, history_.attempts[id]);
    const auto gpus = static_cast<double>(history_.attempts[id].tres.gpus);
    add_step(watts, when, sign * draw.above_idle(draw.cores, gpus, gpus).value);
  });
  for (const Stint& stint : history_.stints) {
    if (!is_known(stint.attempt)) continue;
    const Attempt& job = history_.attempts[stint.attempt];
    add_step(watts, stint.when,
             draw_of(run, job).above_idle(stint.busy_cores, stint.busy_gpus, static_cast<double>(job.tres.gpus)).value);
  }
  curves_.above_idle = StepCurve(std::move(watts));
}

ActualUse::Use ActualUse::at(AttemptId id, Seconds moment) const {
  if (!is_known(id)) return {};
  const Stint* const stint = playback_.stint_at(id, moment);
  if (stint == nullptr) return {0, jobs_[id].memory, 0};
  const auto gpus = static_cast<double>(history_.attempts[id].tres.gpus);
  return {std::min(1.F, stint->busy_cores / jobs_[id].cores), jobs_[id].memory, gpus > 0 ? stint->busy_gpus / gpus : 0};
}

std::optional<double> ActualUse::efficiency(AttemptId id) const {
  return is_known(id) ? std::optional<double>(jobs_[id].efficiency) : std::nullopt;
}

}  // namespace twinrack
