#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/report/study_parts.hpp"

namespace twinrack::report {
namespace {

using study::Sweep;
using study::Variant;

constexpr std::size_t most_variants_charted = 15;
constexpr std::size_t most_variants_listed = 300;

/// A number, or a duration in seconds.
std::optional<double> amount_in(const std::string& value) {
  const std::optional<Seconds> duration = parse_duration(value);
  return duration ? duration->value : to_number<double>(value);
}

/// The key with the most values, among those whose values are all amounts.
std::optional<std::size_t> numeric_key(const Sweep& sweep) {
  std::optional<std::size_t> best;
  std::size_t most = 2;
  for (std::size_t key = 0; key < sweep.keys.size(); ++key) {
    std::set<std::optional<double>> values;
    for (const Sweep::Row& row : sweep.rows) values.insert(amount_in(row.values.at(key)));
    if (values.contains(std::nullopt) || values.size() <= most) continue;
    best = key;
    most = values.size();
  }
  return best;
}

/// A line for each combination of the other keys; of many, some that are evenly spread.
std::optional<Chart> trend_chart(const Sweep& sweep) {
  const std::optional<std::size_t> key = numeric_key(sweep);
  if (!key) return std::nullopt;
  std::vector<XyChart::Series> lines;
  std::map<std::string, std::size_t> line_by_name;
  for (const auto& [values, variant] : sweep.rows) {
    // A wait that is short because jobs were dropped would pass for a gain here.
    if (!variant.figures.mean_wait || !variant.difference || variant.difference->dropped > 0) continue;
    std::vector<std::string> others;
    for (std::size_t other = 0; other < values.size(); ++other) {
      if (other != key)
        others.push_back(sweep.keys.at(other) == "variant" ? values[other] : sweep.keys[other] + '=' + values[other]);
    }
    const auto [line, is_new] = line_by_name.try_emplace(fmt::to_string(fmt::join(others, ", ")), lines.size());
    if (is_new) lines.push_back({line->first});
    lines[line->second].points.push_back({*amount_in(values[*key]), paired_wait(variant), "",
                                          variant.name + ": " + time_cell(variant.figures.mean_wait)});
  }
  if (std::ranges::none_of(lines, [](const XyChart::Series& line) { return line.points.size() > 1; }))
    return std::nullopt;
  const bool is_duration =
      std::ranges::any_of(sweep.rows, [&](const Sweep::Row& row) { return !to_number<double>(row.values[*key]); });
  XyChart chart{{sweep.keys[*key], is_duration ? Axis::Unit::Duration : Axis::Unit::Number, false},
                {"Mean wait, with the range of its difference from the baseline", Axis::Unit::Duration}};
  const std::size_t shown = std::min<std::size_t>(lines.size(), series_inks);
  for (std::size_t i = 0; i < shown; ++i) {
    XyChart::Series& line =
        chart.series.emplace_back(lines[i * (lines.size() - 1) / std::max<std::size_t>(shown - 1, 1)]);
    line.ink = static_cast<Ink>(i);
    std::ranges::sort(line.points, {}, &XyChart::Point::x);
  }
  if (const auto& wait = sweep.baseline.figures.mean_wait) chart.goal = {wait->value, "baseline"};
  const std::string some = shown < lines.size() ? fmt::format(" ({} of {} lines)", shown, lines.size()) : "";
  return Chart{fmt::format("How does the wait follow {}?{}", sweep.keys[*key], some), std::move(chart)};
}

/// The variants with a result, in the study's order; of many, the best, with those that harm jobs last.
std::vector<const Variant*> leading_variants(const Sweep& sweep, std::size_t count) {
  std::vector<const Variant*> variants;
  for (const Sweep::Row& row : sweep.rows) {
    if (row.variant.difference) variants.push_back(&row.variant);
  }
  if (variants.size() <= count) return variants;
  std::ranges::stable_sort(variants, {}, [](const Variant* variant) {
    return std::pair(variant->difference->harms_jobs, variant->difference->change.value);
  });
  variants.resize(count);
  return variants;
}

Section charts_section(const Sweep& sweep) {
  Section section{"What changes"};
  if (std::optional<Chart> trend = trend_chart(sweep)) section.blocks.emplace_back(std::move(*trend));
  const std::vector<const Variant*> variants = leading_variants(sweep, most_variants_charted);
  const std::string some = sweep.rows.size() > most_variants_charted
                               ? fmt::format(" (the best {} of {})", variants.size(), sweep.rows.size())
                               : "";
  RowChart changes{{"Change in mean wait", Axis::Unit::Duration}};
  for (const Variant* const variant : variants) {
    const study::Difference& difference = *variant->difference;
    changes.rows.push_back({variant->name, difference.change,
                            fmt::format("{}, {}", plain_time(difference.change, true),
                                        difference.harms_jobs ? "harms jobs" : to_string(difference.verdict)),
                            ink_of(difference.verdict)});
  }
  section.blocks.emplace_back(Chart{"How does each variant compare with the baseline?" + some, std::move(changes)});

  for (std::size_t i = 0; i < sweep.baseline.figures.targets.size(); ++i) {
    const study::TargetResult& target = sweep.baseline.figures.targets[i];
    RowChart chart{axis_of(target), {}, false, Goal{target.goal, "target"}};
    const auto add = [&](const Variant& variant) {
      const study::TargetResult& own = variant.figures.targets.at(i);
      if (own.figure)
        chart.rows.push_back({variant.name, own.figure, short_target_cell(own),
                              !own.certain ? Ink::Muted
                              : own.met    ? Ink::Blue
                                           : Ink::Vermilion});
    };
    add(sweep.baseline);
    for (const Variant* const variant : variants) add(*variant);
    if (!chart.rows.empty())
      section.blocks.emplace_back(Chart{fmt::format("Target {}: {}{}", i + 1, target.text, some), std::move(chart)});
  }
  return section;
}

Table variants_table(const Sweep& sweep) {
  Table table{{"Variant", "Verdict", "Mean wait", "Change", "95% within", "CPUs allocated", "Not run"}, {}, 2};
  const std::size_t targets = sweep.baseline.figures.targets.size();
  for (std::size_t i = 0; i < targets; ++i) table.columns.push_back(fmt::format("Target {}", i + 1));
  const auto add = [&](const Variant& variant, Table::Tone tone) {
    std::vector<std::string>& cells = table.rows.emplace_back(Table::Row{{variant.name, "failed"}, tone}).cells;
    if (!variant.failure.empty()) return;
    const study::Figures& figures = variant.figures;
    const auto& difference = variant.difference;
    cells = {variant.name,
             difference ? std::string(to_string(difference->verdict)) : "",
             plain_time(figures.mean_wait),
             difference ? time_cell(difference->change, true) : "",
             plain_time(figures.p95_wait),
             share_cell(figures.cpu_utilisation),
             count_text(figures.not_run)};
    for (const study::TargetResult& target : figures.targets) cells.push_back(short_target_cell(target));
  };
  add(sweep.baseline, Table::Tone::Strong);
  table.note =
      std::string("The change is in the mean wait of the jobs that ran in both. ") + (targets > 0 ? target_key : "");
  if (sweep.rows.size() > most_variants_listed) {
    for (const Variant* const variant : leading_variants(sweep, most_variants_listed))
      add(*variant, Table::Tone::Plain);
    table.note +=
        fmt::format(" These are the best {} of {}.", table.rows.size() - 1, fmt::group_digits(sweep.rows.size()));
  } else {
    for (const Sweep::Row& row : sweep.rows) add(row.variant, Table::Tone::Plain);
  }
  return table;
}

}  // namespace

Report report_of(const Sweep& sweep, const Options& options) {
  Report report = begin_study("sweep", sweep.heading, sweep.baseline.replicas);
  std::vector<const Variant*> all;
  std::map<study::Verdict, double> verdicts;
  for (const Sweep::Row& row : sweep.rows) {
    all.push_back(&row.variant);
    if (row.variant.difference) ++verdicts[row.variant.difference->verdict];
  }
  const std::string of_all = "of " + counted(std::ssize(all), "variant");
  report.figures = {{"Baseline's mean wait", plain_time(sweep.baseline.figures.mean_wait)},
                    {"Better", count_text(verdicts[study::Verdict::Better]), of_all},
                    {"Unclear", count_text(verdicts[study::Verdict::Unclear]), of_all},
                    {"Worse", count_text(verdicts[study::Verdict::Worse]), of_all}};
  report.sections = {charts_section(sweep), {"Every variant", {variants_table(sweep)}}};
  add_caveats(report.sections.back(), all, options);
  std::vector<const Variant*> drawing_power = leading_variants(sweep, most_variants_charted / 2);
  drawing_power.insert(drawing_power.begin(), &sweep.baseline);
  end_study(report, sweep.heading, drawing_power, options);
  return report;
}

}  // namespace twinrack::report
