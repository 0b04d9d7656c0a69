#include "model/analysis/validation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "model/analysis/job_classes.hpp"
#include "model/analysis/summary.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack {
namespace {

/// A real Slurm's mean wait moves by about 10% between runs of the same jobs (measured). The other bounds are assumed.
constexpr double close_error = 0.1;
constexpr double rough_error = 0.5;
constexpr std::int64_t fewest_jobs = 30;
constexpr double most_missing = 0.05;

using Jobs = std::vector<const Attempt*>;

Seconds distance(Seconds a, Seconds b) { return {std::abs((a - b).value)}; }

bool is_near(Seconds simulated, Seconds recorded, double error) {
  return distance(simulated, recorded) <= std::max(on_target_time, recorded * error);
}

Interval simulated_stay(const Attempt& job) { return {job.start, job.end}; }

/// A job that was still running when the log was taken stays as long as it does here.
Interval recorded_stay(const Attempt& job) {
  return {job.recorded_start, job.recorded_end != never ? job.recorded_end : job.recorded_start + job.end - job.start};
}

/// A replay copies holds and dependencies from the log, so only the time after them puts the model to the test.
Seconds time_queued(const Attempt& job, Seconds start) {
  return std::max(Seconds{}, start - (job.eligible == never ? job.submit : job.eligible));
}

Agreement::Side measure(const Jobs& jobs, Interval (*stay_of)(const Attempt&), Period period, Tres capacity) {
  std::vector<Seconds> waits;
  std::vector<Seconds> queued;
  Seconds cpu_time;
  Seconds gpu_time;
  for (const Attempt* job : jobs) {
    const Interval stay = stay_of(*job);
    if (period.counts_wait_of(*job)) {
      waits.push_back(stay.from - job->submit);
      queued.push_back(time_queued(*job, stay.from));
    }
    cpu_time += period.overlap(stay) * static_cast<double>(job->tres.cpus);
    gpu_time += period.overlap(stay) * static_cast<double>(job->tres.gpus);
  }
  if (jobs.empty()) return {};
  return {statistics_of(std::move(waits)), statistics_of(std::move(queued)),
          fraction(cpu_time.value, period.length().value * static_cast<double>(capacity.cpus)),
          fraction(gpu_time.value, period.length().value * static_cast<double>(capacity.gpus))};
}

Agreement compare(std::string_view name, const Jobs& jobs, Period period, Tres capacity) {
  std::vector<Seconds> errors;
  double on_target = 0;
  for (const Attempt* job : jobs) {
    if (!period.counts_wait_of(*job)) continue;
    errors.push_back(distance(job->start, job->recorded_start));
    on_target +=
        is_near(time_queued(*job, job->start), time_queued(*job, job->recorded_start), on_target_fraction) ? 1 : 0;
  }
  const std::int64_t count = std::ssize(errors);
  return {.name = std::string(name),
          .jobs = count,
          .simulated = measure(jobs, simulated_stay, period, capacity),
          .recorded = measure(jobs, recorded_stay, period, capacity),
          .job_error = statistics_of(std::move(errors)),
          .on_target = fraction(on_target, static_cast<double>(count))};
}

/// The first attempts that started both here and in the log.
Jobs started_in_both(const Run& run, Period period, NotCompared& not_compared) {
  Jobs jobs;
  for (const Attempt& attempt : run.history.attempts) {
    if (attempt.number != 1) continue;
    if (attempt.recorded_start == never) {
      ++not_compared.no_recorded_start;
      continue;
    }
    if (attempt.started()) jobs.push_back(&attempt);
    if (!period.counts_wait_of(attempt)) {
      ++not_compared.outside_period;
    } else if (!attempt.started()) {
      ++not_compared.not_started;
    }
  }
  not_compared.left_out = total_jobs(run.left_out);
  return jobs;
}

std::string mean_waits_in_words(const Agreement& overall) {
  const std::string simulated = format_duration(overall.simulated.wait->mean);
  const std::string recorded = format_duration(overall.recorded.wait->mean);
  std::string text = fmt::format("The mean wait is {} simulated and {} recorded.", simulated, recorded);
  if (overall.recorded.wait->mean - overall.recorded.queued->mean < on_target_time) return text;
  return fmt::format("{} Without the holds that are copied from the log, it is {} and {}.", text,
                     format_duration(overall.simulated.queued->mean), format_duration(overall.recorded.queued->mean));
}

void judge(Validation& validation) {
  const Agreement& overall = validation.overall;
  if (overall.jobs < fewest_jobs) {
    validation.verdict = fmt::format(
        "Only {} could be compared, which is too few to say how far a forecast can be "
        "trusted. Use a longer log, and the platform that it was recorded on.",
        counted(overall.jobs, "job"));
    return;
  }
  const auto agrees = [&](Seconds Statistics::*figure, double error) {
    return is_near((*overall.simulated.queued).*figure, (*overall.recorded.queued).*figure, error);
  };
  const auto missing = static_cast<double>(validation.not_compared.not_started);
  std::string advice;
  if (missing > most_missing * (missing + static_cast<double>(overall.jobs))) {
    validation.trust = Trust::Poor;
    advice = fmt::format(
        "But {} that really ran did not start here, so do not trust a forecast until the platform "
        "matches the cluster of the log.",
        counted(validation.not_compared.not_started, "job"));
  } else if (agrees(&Statistics::mean, close_error) && agrees(&Statistics::p95, rough_error)) {
    validation.trust = Trust::Close;
    advice =
        "That is about as close as Slurm comes to itself: trust a forecast of the mean wait under a similar load "
        "to about 10%, and check the table before you rely on one class or one job.";
  } else if (agrees(&Statistics::mean, rough_error)) {
    validation.trust = Trust::Rough;
    advice = "The waits agree only roughly: use a forecast to see which way a large change goes, and not for its size.";
  } else {
    validation.trust = Trust::Poor;
    advice =
        "Do not trust forecasts of waits: something that shaped the real queue, such as priorities, limits, "
        "reservations or downtime, is not in the platform or the log.";
  }
  validation.verdict = fmt::format("{} {}", mean_waits_in_words(overall), advice);
}

}  // namespace

std::optional<double> Agreement::relative_error(Seconds Statistics::*figure) const {
  if (!simulated.wait || !recorded.wait) return std::nullopt;
  const Seconds difference = (*simulated.wait).*figure - (*recorded.wait).*figure;
  return difference == Seconds{} ? 0.0 : fraction(difference.value, ((*recorded.wait).*figure).value);
}

std::string_view to_string(Trust trust) {
  static constexpr std::array<std::string_view, 4> words{"unknown", "poor", "rough", "close"};
  return words.at(static_cast<std::size_t>(trust));
}

bool has_recorded_starts(const Run& run) {
  return std::ranges::any_of(run.history.attempts, [](const Attempt& job) { return job.recorded_start != never; });
}

Validation validate(const Run& run) {
  Validation validation{.period = period_of(run)};
  const Tres capacity = run.cluster.capacity();
  const Jobs jobs = started_in_both(run, validation.period, validation.not_compared);
  validation.overall = compare("all jobs", jobs, validation.period, capacity);
  for (const Classifier& classifier : classifiers) {
    std::map<JobClass, Jobs> classes;
    for (const Attempt* job : jobs) classes[classifier.class_of(*job)].push_back(job);
    Breakdown& breakdown = validation.breakdowns.emplace_back(Breakdown{classifier.by});
    for (const auto& [job_class, members] : classes) {
      breakdown.classes.push_back(compare(job_class.name, members, validation.period, capacity));
    }
  }
  judge(validation);
  return validation;
}

}  // namespace twinrack
