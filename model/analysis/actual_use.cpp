#include "model/analysis/actual_use.hpp"

#include <algorithm>

#include "model/analysis/allocation.hpp"
#include "model/analysis/consumption.hpp"
#include "model/analysis/statistics.hpp"

namespace twinrack {

ActualUse::ActualUse(const Playback& playback) : playback_(playback), history_(playback.run().history) {
  describe_jobs();
  if (is_known()) build_use_curves();
  build_traffic_curves();
  build_power_curve();
}

void ActualUse::describe_jobs() {
  const ConsumptionMeter meter(playback_.run(), {playback_.span().from, playback_.span().to});
  std::vector<IntervalIndex::Entry> logins;
  for (const ProgramRecord& program : history_.programs) {
    const Attempt& job = history_.attempts[program.attempt];
    if (job.started_by == StartedBy::Login) logins.push_back({{job.start, job.end}, program.attempt});
    const Consumption used = meter.at(program.attempt);
    if (!used.described) continue;
    jobs_.resize(history_.attempts.size());
    Described& described = jobs_[program.attempt];
    described.cores = static_cast<float>(draw_of(playback_.run(), job).cores);
    described.efficiency = static_cast<float>(fraction(used.cores_used, used.cores_held).value_or(0));
    // Work need not say how much memory it takes.
    const bool has_peak = program.peak_memory.value > 0 && job.tres.memory.value > 0;
    described.memory =
        has_peak
            ? std::min(1.F, static_cast<float>(program.peak_memory.value) / static_cast<float>(job.tres.memory.value))
            : 1;
  }
  logins_ = IntervalIndex(std::move(logins));
}

void ActualUse::build_use_curves() {
  const auto all_of = [this](std::int64_t Tres::*held) {
    return while_running(playback_, [&](AttemptId id, const Attempt& job) {
      return is_known(id) ? 0 : static_cast<double>(job.tres.*held);
    });
  };
  std::vector<StepCurve::Change> cpus = all_of(&Tres::cpus), gpus = all_of(&Tres::gpus);
  for (const Stint& stint : history_.stints) {
    if (!is_known(stint.attempt)) continue;
    const auto held = static_cast<double>(history_.attempts[stint.attempt].tres.cpus);
    add_step(cpus, stint.when, held * stint.busy_cores / jobs_[stint.attempt].cores);
    add_step(gpus, stint.when, stint.busy_gpus);
  }
  curves_.cpus = StepCurve(std::move(cpus));
  curves_.memory = StepCurve(while_held(playback_, [this](AttemptId id, const Attempt& job) {
    return static_cast<double>(job.tres.memory.value) * (is_known(id) ? jobs_[id].memory : 1);
  }));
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
  const std::optional<Power> power = power_of(run.cluster);
  if (!power) return;
  idle_power_ = power->idle;
  std::vector<StepCurve::Change> watts = while_running(playback_, [&](AttemptId id, const Attempt& job) {
    if (is_known(id) || job.share_count == 0) return 0.0;
    const Draw draw = draw_of(run, job);
    const auto gpus = static_cast<double>(job.tres.gpus);
    return draw.above_idle(draw.cores, gpus, gpus).value;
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
