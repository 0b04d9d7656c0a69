#include "model/study/variant.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/study/difference.hpp"
#include "model/study/over_replicas.hpp"
#include "model/study/replica.hpp"

namespace twinrack::study {
namespace {

TargetResult result_of(std::span<const Sample> replicas, const Target& target, std::size_t index) {
  TargetResult result{.text = target.text,
                      .is_share = target.share.has_value(),
                      .goal = target.share.value_or(target.time.value),
                      .replicas = static_cast<int>(replicas.size()),
                      .figure = estimate_of(replicas, [&](const Sample& sample) { return sample.targets[index]; })};
  if (!result.figure) return result;
  const Estimate figure = *(result.figure = result.figure->within(0, target.share ? 1 : never.value));
  const auto meets = [&](double value) { return target.shortfall(value) <= 0; };
  result.met = meets(figure.value);
  result.certain = figure.low && meets(*figure.low) == meets(*figure.high);
  return result;
}

std::string method_sentence(const Method& method) {
  if (method.replicas == 1) {
    return "Each variant was simulated once. An interval (95%) comes from how ten stretches of that run differ.";
  }
  const char* const jobs = method.draws_new_jobs() ? "draws its own jobs"
                           : method.redraw         ? "plays the same jobs, but draws any growth and failures anew"
                                                   : "plays the same jobs";
  return fmt::format(
      "Each figure is the mean of {} paired replicas, with a 95% confidence interval. A replica {}, and moves "
      "submissions and fixed runtimes by up to {}.",
      method.replicas, jobs, format_duration(most_jitter));
}

}  // namespace

Figures figures_of(std::span<const Sample> replicas, const Method& method) {
  const auto bounded = [&](std::optional<double> Sample::*figure, double most) {
    const std::optional<Estimate> estimate = estimate_of(replicas, figure);
    return estimate ? std::optional(estimate->within(0, most)) : std::nullopt;
  };
  Figures figures{.jobs = average_of(replicas, &Sample::jobs),
                  .not_run = average_of(replicas, &Sample::not_run),
                  .refused = average_of(replicas, &Sample::refused),
                  .p95_wait = bounded(&Sample::p95_wait, never.value),
                  .mean_turnaround = bounded(&Sample::mean_turnaround, never.value),
                  .cpu_utilisation = bounded(&Sample::cpu_utilisation, 1),
                  .gpu_utilisation = bounded(&Sample::gpu_utilisation, 1),
                  .watts = bounded(&Sample::watts, never.value)};
  if (const std::vector<double> waits = values_of(replicas, &Sample::mean_wait); !waits.empty()) {
    figures.mean_wait = skewed(long_run_mean(waits, shared_stretches(replicas, &Sample::wait_stretches, method)));
  }
  for (std::size_t i = 0; i < method.targets.size(); ++i) {
    figures.targets.push_back(result_of(replicas, method.targets[i], i));
  }
  return figures;
}

Variant variant_of(std::string name, std::vector<std::string> settings, const Samples& samples, const Method& method,
                   const Samples* baseline) {
  Variant variant{.name = std::move(name), .settings = std::move(settings), .failure = samples.failure};
  if (!variant.failure.empty()) return variant;
  variant.replicas = static_cast<int>(samples.replicas.size());
  variant.demand = samples.replicas.front().demand;
  variant.figures = figures_of(samples.replicas, method);
  if (baseline == nullptr) return variant;
  variant.difference = difference_of(samples.replicas, variant.figures, figures_of(baseline->replicas, method), method);
  for (const std::string& note : samples.replicas.front().notes) {
    if (std::ranges::count(baseline->replicas.front().notes, note) == 0) variant.notes.push_back(note);
  }
  return variant;
}

Heading heading_of(std::string title, const Samples& baseline, const Method& method) {
  if (!baseline.failure.empty()) throw std::runtime_error("the baseline failed: " + baseline.failure);
  const Sample& own = baseline.replicas.front();
  Heading heading{.title = std::move(title),
                  .demand = own.demand,
                  .assumptions = {method_sentence(method)},
                  .notes = own.notes,
                  .bottleneck = own.bottleneck,
                  .validation = own.validation};
  if (method.generated) {
    heading.assumptions.emplace_back(
        "The jobs are generated from assumed figures. Use your own log before you spend money.");
  }
  if (!own.trust.empty()) heading.assumptions.push_back("The baseline against its log: " + own.trust);
  return heading;
}

}  // namespace twinrack::study
