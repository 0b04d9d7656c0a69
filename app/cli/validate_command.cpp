#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/result_text.hpp"
#include "app/cli/simulate_scene.hpp"
#include "app/cli/terminal.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/formats/results_json.hpp"

namespace twinrack::cli {
namespace {

constexpr std::string_view absent = "-";

std::string time_text(const std::optional<Statistics>& statistics, Seconds Statistics::*figure) {
  return statistics ? format_duration((*statistics).*figure) : std::string(absent);
}

std::string share_text(std::optional<double> share) { return share ? percent(*share) : std::string(absent); }

std::string error_text(const Agreement& agreement, Seconds Statistics::*figure) {
  const std::optional<double> error = agreement.relative_error(figure);
  return error ? fmt::format("{:+.1f}%", *error * 100) : std::string(absent);
}

std::string not_compared_text(const NotCompared& jobs) {
  std::vector<std::string> parts;
  for (const auto& [count, cause] : {std::pair{jobs.no_recorded_start, "with no start in the log"},
                                     {jobs.not_started, "rejected or never started here"},
                                     {jobs.outside_period, "from outside the period"},
                                     {jobs.left_out, "left out"}}) {
    if (count > 0) parts.push_back(fmt::format("{} {}", fmt::group_digits(count), cause));
  }
  return parts.empty() ? "none" : fmt::to_string(fmt::join(parts, ", "));
}

std::string overall_table(const Agreement& all) {
  std::vector<TableRow> rows{{"", "simulated", "recorded", "error"}};
  for (const auto& [name, figure] : {std::pair{"Mean wait", &Statistics::mean},
                                     {"Median wait", &Statistics::median},
                                     {"95th percentile", &Statistics::p95}}) {
    rows.push_back(
        {name, time_text(all.simulated.wait, figure), time_text(all.recorded.wait, figure), error_text(all, figure)});
  }
  for (const auto& [name, share] : {std::pair{"CPU utilisation", &Agreement::Side::cpu_utilisation},
                                    {"GPU utilisation", &Agreement::Side::gpu_utilisation}}) {
    if (all.simulated.*share) rows.push_back({name, share_text(all.simulated.*share), share_text(all.recorded.*share)});
  }
  return table(rows);
}

std::string class_table(const std::vector<Breakdown>& breakdowns) {
  std::vector<TableRow> rows{{"", "", "mean wait", "", "", "CPU share"},
                             {"", "jobs", "simulated", "recorded", "error", "simulated", "recorded"}};
  for (const Breakdown& breakdown : breakdowns) {
    if (breakdown.classes.empty()) continue;
    std::string heading = fmt::format("By {}", breakdown.by == "gpu_use" ? "GPU use" : breakdown.by);
    std::ranges::replace(heading, '_', ' ');
    rows.push_back({heading});
    for (const Agreement& jobs : breakdown.classes) {
      rows.push_back({"  " + jobs.name, fmt::to_string(fmt::group_digits(jobs.jobs)),
                      time_text(jobs.simulated.wait, &Statistics::mean),
                      time_text(jobs.recorded.wait, &Statistics::mean), error_text(jobs, &Statistics::mean),
                      share_text(jobs.simulated.cpu_utilisation), share_text(jobs.recorded.cpu_utilisation)});
    }
  }
  return table(rows);
}

std::string validation_text(const Run& run, const Validation& validation) {
  const Agreement& all = validation.overall;
  std::string text = heading(run) + '\n' + labelled("Trust", to_string(validation.trust)) +
                     labelled("", validation.verdict) + labelled("Compared", counted(all.jobs, "job")) +
                     labelled("Not compared", not_compared_text(validation.not_compared)) +
                     labelled("Period", period_text(run, validation.period));
  if (all.jobs == 0) return text;
  text += labelled("Job by job", fmt::format("off by {} at the median and {} on average; {} within {} or {:.0f}%",
                                             time_text(all.job_error, &Statistics::median),
                                             time_text(all.job_error, &Statistics::mean), share_text(all.on_target),
                                             format_duration(on_target_time), on_target_fraction * 100));
  return text + '\n' + overall_table(all) + '\n' + class_table(validation.breakdowns);
}

}  // namespace

void validate_command(const RunOptions& options) {
  const std::string& source = options.scene.workload.empty() ? options.scene.scene : options.scene.workload;
  if (source.empty()) throw InputError({}, "validate needs a job log: twinrack validate --platform P --workload LOG");
  Scene scene = load_scene(options.scene);
  if (std::ranges::all_of(scene.workload.jobs, [](const Job& job) { return job.recorded.start == never; })) {
    throw InputError({Symbol(source)},
                     "no job here has a recorded start, so there is nothing to compare with. Give --workload sacct "
                     "output with its Start column, or an SWF log with wait times (field 3)");
  }
  const Run run = simulate_scene(std::move(scene), options.out).run;
  const Validation validation = validate(run);
  if (options.json) {
    print_bytes(json_text(validation_json(run, validation)));
  } else {
    print_result(validation_text(run, validation));
  }
}

}  // namespace twinrack::cli
