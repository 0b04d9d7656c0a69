#include "app/gui/charts/run_charts.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "app/gui/core/descriptions.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {
namespace {

using Style = Series::Style;

constexpr const char* not_ready = "Working it out…";

/// `holder` keeps the curve alive for the legend.
Series series_of(const ChartInput& input, std::string name, const QColor& colour, Style style,
                 const std::shared_ptr<const void>& holder, const StepCurve& curve, double scale = 1,
                 double offset = 0) {
  // Sums of rates leave a residue where they should cancel.
  const auto scaled = [=](double value) { return (value < 1e-3 ? 0 : value * scale) + offset; };
  Series series{
      std::move(name), colour, style, {}, [holder, &curve, scaled](double x) { return scaled(curve.at({x})); }};
  const Interval range = input.state.range();
  const Seconds width = (range.to - range.from) / input.buckets;
  for (const double mean : curve.means(range, input.buckets))
    series.points.emplace_back((range.from + width * (static_cast<double>(series.points.size()) + 0.5)).value,
                               scaled(mean));
  return series;
}

double highest(const Chart& chart) {
  double top = 0;
  for (const Series& series : chart.series) {
    for (const QPointF& point : series.points) top = std::max(top, point.y());
  }
  return top;
}

Axis percent_axis() {
  Axis axis = value_axis(
      100, [](double value) { return fmt::format("{:.0f}%", value); }, 2);
  axis.column = "%";
  return axis;
}

Axis amount_axis(const Chart& chart, const char* unit) {
  Axis axis = value_axis(
      highest(chart), [unit](double value) { return format_amount(value, unit); }, 3);
  axis.column = unit;
  return axis;
}

/// Adds `of(run, name, colour, style)` for the baseline, if there is one, and then for the run.
void add_pair(Chart& chart, const ChartInput& input, const std::string& name, const QColor& colour, auto of) {
  const ViewState& state = input.state;
  if (state.baseline()) chart.series.push_back(of(state.baseline(), "Baseline", state.theme().owners[1], Style::Line));
  chart.series.push_back(of(state.run(), state.baseline() ? "What if" : name,
                            state.baseline() ? state.theme().cpus : colour, Style::Area));
}

struct Measure {
  const char* name;
  StepCurve AllocationCurves::*allocated;
  StepCurve ActualUse::Curves::*used;
  QColor Theme::*colour;
};

Measure measure_of(Resource resource) {
  constexpr std::array<Measure, 3> all{
      {{"CPUs", &AllocationCurves::cpus, &ActualUse::Curves::cpus, &Theme::cpus},
       {"Memory", &AllocationCurves::memory, &ActualUse::Curves::memory, &Theme::memory},
       {"GPUs", &AllocationCurves::gpus, &ActualUse::Curves::gpus, &Theme::gpus}}};
  return all.at(static_cast<std::size_t>(resource));
}

double to_percent(const RunData& data, Resource resource) {
  const Tres& all = data.playback.capacity();
  const std::int64_t capacity = resource == Resource::Cpus   ? all.cpus
                                : resource == Resource::Gpus ? all.gpus
                                                             : all.memory.value;
  return capacity > 0 ? 100 / static_cast<double>(capacity) : 0;
}

Series allocated_series(const ChartInput& input, Resource resource, const SharedRun& run, const std::string& name,
                        const QColor& colour, Style style) {
  return series_of(input, name, colour, style, run, run->allocation.*measure_of(resource).allocated,
                   to_percent(*run, resource));
}

}  // namespace

bool is_counted(const RunData& data, Resource resource) {
  return to_percent(data, resource) > 0 &&
         (resource != Resource::Memory || data.run().cluster.slurm.memory_is_consumable);
}

Chart overview_chart(const ChartInput& input) {
  if (input.state.baseline()) return utilisation_chart(input, Resource::Cpus);
  Chart chart{.title = "Allocated", .unit = "% of the cluster", .y = percent_axis()};
  for (const Resource resource : {Resource::Cpus, Resource::Memory, Resource::Gpus}) {
    if (!is_counted(*input.state.run(), resource)) continue;
    const Measure measure = measure_of(resource);
    chart.series.push_back(allocated_series(input, resource, input.state.run(), measure.name,
                                            input.state.theme().*measure.colour,
                                            resource == Resource::Cpus ? Style::Area : Style::Line));
  }
  return chart;
}

Chart utilisation_chart(const ChartInput& input, Resource resource) {
  const SharedRun& run = input.state.run();
  const Theme& theme = input.state.theme();
  const Measure measure = measure_of(resource);
  const bool compares = input.state.baseline() != nullptr;
  Chart chart{.title = measure.name, .unit = compares ? "% allocated" : "% of all", .y = percent_axis()};
  add_pair(chart, input, "Allocated", theme.*measure.colour,
           [&](const auto&... part) { return allocated_series(input, resource, part...); });
  if (run->use.is_known() && !compares) {
    chart.series.push_back(series_of(input, "Used", theme.owners[1], Style::Line, run, run->use.curves().*measure.used,
                                     to_percent(*run, resource)));
  }
  return chart;
}

Chart queue_chart(const ChartInput& input) {
  Chart chart{.title = "Queue", .unit = "jobs"};
  add_pair(chart, input, "Pending", input.state.theme().queue, [&](const SharedRun& run, const auto&... look) {
    return series_of(input, look..., run, run->allocation.pending);
  });
  chart.y = value_axis(
      std::max(2.0, highest(chart)), [](double jobs) { return grouped(std::llround(jobs)); }, 2);
  chart.y.column = "jobs";
  return chart;
}

Chart network_chart(const ChartInput& input) {
  Chart chart{.title = "Network", .unit = "all links"};
  add_pair(chart, input, "Messages", input.state.theme().traffic, [&](const SharedRun& run, const auto&... look) {
    return series_of(input, look..., run, run->use.curves().network);
  });
  chart.y = amount_axis(chart, "B/s");
  return chart;
}

Chart storage_chart(const ChartInput& input) {
  const Theme& theme = input.state.theme();
  Chart chart{.title = "Storage", .unit = "% of its speed", .y = percent_axis()};
  const auto add = [&](const SharedRun& run, const char* read, const char* written, const QColor& pale) {
    const Storage& storage = run->run().cluster.file_server();
    const auto tinted = [&](const QColor& colour) { return pale.isValid() ? mixed(colour, pale, 0.55) : colour; };
    chart.series.push_back(series_of(input, read, tinted(theme.traffic), Style::Line, run, run->use.curves().read,
                                     100 / storage.read_bandwidth.value));
    chart.series.push_back(series_of(input, written, tinted(theme.owners[5]), Style::Line, run,
                                     run->use.curves().written, 100 / storage.write_bandwidth.value));
  };
  if (input.state.baseline()) add(input.state.baseline(), "Baseline read", "Baseline write", theme.card);
  add(input.state.run(), "Read", "Write", {});
  // Each job's rate is its mean over a stint, so for a moment the sum can pass what the server does.
  for (Series& series : chart.series) {
    for (QPointF& point : series.points) point.setY(std::min(100.0, point.y()));
    series.value_at = [exact = series.value_at](double x) { return std::min(100.0, exact(x)); };
  }
  return chart;
}

Chart power_chart(const ChartInput& input) {
  Chart chart{.title = "Power", .unit = "all nodes"};
  add_pair(chart, input, "Drawn", input.state.theme().owners[2], [&](const SharedRun& run, const auto&... look) {
    return series_of(input, look..., run, run->use.curves().above_idle, 1,
                     run->use.idle_power().value_or(Watts{}).value);
  });
  if (input.state.baseline() && !input.state.baseline()->use.idle_power()) chart.series.erase(chart.series.begin());
  chart.y = amount_axis(chart, "W");
  return chart;
}

Chart idle_chart(const ChartInput& input, const SharedDetails& details, Resource resource) {
  const Theme& theme = input.state.theme();
  Chart chart{.title = resource == Resource::Gpus ? "Idle GPUs" : "Idle cores",
              .unit = "% of all, by cause",
              .y = percent_axis(),
              .remark = not_ready};
  if (!details) return chart;
  const CapacitySplit& split = resource == Resource::Gpus ? details->idle->gpus : details->idle->cores;
  if (split.capacity == 0) return chart;
  const std::array<QColor, idle_causes.size()> colours{theme.owners[2], theme.owners[0], theme.owners[3],
                                                       theme.owners[1], theme.owners[4], theme.owners[6],
                                                       theme.reserved,  theme.down,      theme.wire};
  for (std::size_t cause = 0; cause < idle_causes.size(); ++cause) {
    if (split.idle[cause].means(input.state.span(), 1).front() < 1e-5 * split.capacity) continue;
    chart.series.push_back(series_of(input, std::string(idle_causes.at(cause).label), colours.at(cause), Style::Stacked,
                                     details, split.idle[cause], 100 / split.capacity));
  }
  chart.series.push_back(series_of(input, "Allocated", mixed(theme.card, theme.cpus, 0.12), Style::Stacked, details,
                                   split.allocated, 100 / split.capacity));
  return chart;
}

Chart fair_share_chart(const ChartInput& input, const SharedDetails& details) {
  const ViewState& state = input.state;
  const ColourBy by = state.owners().by() == ColourBy::User ? ColourBy::User : state.run()->natural_colouring();
  Chart chart{
      .title = "Fair share", .unit = "factor: 1 goes first", .remark = details ? "No job had to wait" : not_ready};
  chart.y = value_axis(
      1, [](double factor) { return fmt::format("{:.2f}", factor); }, 2);
  chart.y.column = "factor";
  if (!details) return chart;
  for (const RunDetails::FairShare& share : details->fair_shares.at(static_cast<std::size_t>(by))) {
    // Until an owner's first job waits, its factor is taken to be the one that it then has.
    const double first = share.factor.at(share.first_seen);
    Series series = series_of(input, details->run->owners(by).labels().at(share.slot),
                              state.theme().owners.at(share.slot), Style::Line, details, share.factor);
    const double blurred_until = (share.first_seen + (state.range().to - state.range().from) / input.buckets / 2).value;
    for (QPointF& point : series.points) point.setY(point.x() < blurred_until ? first : point.y());
    series.value_at = [exact = series.value_at, seen = share.first_seen.value](double x) {
      return exact(std::max(x, seen));
    };
    chart.series.push_back(std::move(series));
  }
  return chart;
}

Chart waits_chart(const ChartInput& input, const SharedDetails& details, const SharedDetails& baseline,
                  std::size_t classifier) {
  const Theme& theme = input.state.theme();
  const Interval range = input.state.range();
  Chart chart{.title = "Mean wait",
              .unit = fmt::format("by {}", classifiers.at(classifier).words),
              .remark = details ? "No job of this period started" : not_ready};
  std::vector<std::string> names;
  Seconds longest;
  for (const SharedDetails& side : {baseline, details}) {
    if (!side) continue;
    Series bars{!baseline          ? ""
                : side == baseline ? "Baseline"
                                   : "What if",
                side == baseline ? theme.owners[1] : theme.cpus, Style::Bars};
    for (const RunDetails::ClassWaits& waits : side->waits.at(classifier)) {
      const auto [jobs, total] = waits.within(range);
      if (jobs == 0) continue;
      const Seconds mean = total / static_cast<double>(jobs);
      longest = std::max(longest, mean);
      const auto place = std::ranges::find(names, waits.name) - names.begin();
      if (place == std::ssize(names)) names.push_back(waits.name);
      bars.points.emplace_back(mean.value, place);
      bars.notes.push_back(fmt::format("{}{}{}\n{} waited {} on average", bars.name, bars.name.empty() ? "" : ": ",
                                       waits.name, counted(jobs, "job"), format_duration(mean)));
    }
    if (!bars.points.empty()) chart.series.push_back(std::move(bars));
  }
  chart.x = duration_axis(longest, 3);
  chart.y = category_axis(names);
  return chart;
}

}  // namespace twinrack::gui
