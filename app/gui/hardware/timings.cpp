#include "app/gui/hardware/timings.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {

std::vector<Timing> timings_in_check(std::string_view json) {
  std::vector<Timing> timings;
  const nlohmann::json check = nlohmann::json::parse(json);
  for (const nlohmann::json& one : check.at("cases")) {
    timings.push_back({fmt::format("{} of {}, {} × {}", one.at("kernel").get<std::string>(),
                                   fmt::group_digits(one.at("size").get<long long>()), counted(one.at("ranks"), "rank"),
                                   counted(one.at("threads"), "thread")),
                       {one.at("predicted_s")},
                       {one.at("measured_s")}});
  }
  return timings;
}

std::vector<Timing> timings_in_run(const Run& run) {
  std::vector<Timing> timings;
  for (const ProgramRecord& program : run.history.programs) {
    if (program.measured == never || !program.failure.empty() ||
        std::min(program.measured, program.predicted) <= Seconds{})
      continue;
    timings.push_back(
        {fmt::format("job {}: {}", to_string(run.history.attempts[program.attempt].id), program.name.str()),
         program.predicted, program.measured});
  }
  return timings;
}

Chart timings_chart(std::span<const TimingSet> sets, const Theme& theme) {
  const auto seconds = [](double time) { return format_amount(time, "s"); };
  Chart chart{.title = "Predicted time", .unit = "against measured", .remark = "Nothing has been measured yet"};
  std::vector<double> times;
  for (std::size_t i = 0; i < sets.size(); ++i) {
    Series dots{sets[i].name, theme.owners.at(i), Series::Style::Dots};
    for (const Timing& timing : sets[i].timings) {
      dots.points.emplace_back(timing.measured.value, timing.predicted.value);
      dots.notes.push_back(fmt::format("{}\nPredicted {}, measured {}: {:+.1f}%", timing.name,
                                       seconds(timing.predicted.value), seconds(timing.measured.value),
                                       100 * timing.error()));
      times.insert(times.end(), {timing.measured.value, timing.predicted.value});
    }
    if (!dots.points.empty()) chart.series.push_back(std::move(dots));
  }
  const auto [least, most] = times.empty() ? std::ranges::minmax({0.01, 1.0}) : std::ranges::minmax(times);
  chart.x = chart.y = logarithmic_axis(least, most, seconds);
  chart.x.title = "Measured time";
  chart.x.column = "measured_s";
  chart.y.column = "predicted_s";
  if (!times.empty()) {
    chart.series.insert(
        chart.series.begin(),
        {"No error", theme.wire, Series::Style::Dashed, {{chart.x.from, chart.x.from}, {chart.x.to, chart.x.to}}});
  }
  return chart;
}

}  // namespace twinrack::gui
