#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "model/analysis/job_classes.hpp"
#include "model/report/anonymise.hpp"
#include "model/report/study_parts.hpp"

namespace twinrack::report {
namespace {

using study::Figures;
using study::GroupDifference;

constexpr std::size_t most_groups_shown = 8;

Section sides_section(const study::Variant& first, const study::Variant& second, const Options& options) {
  const study::Difference& difference = *second.difference;
  const bool has_change = difference.jobs > 0 || !difference.same_jobs;
  RowChart chart{{.unit = Axis::Unit::Duration}, {}, true};
  Table table{{"", "First", "Second", difference.same_jobs ? "Change, on the same jobs" : "Change"}};
  const auto add_time = [&](const char* name, std::optional<study::Estimate> Figures::*figure,
                            const std::optional<study::Estimate>& change) {
    table.rows.push_back(
        {{name, plain_time(first.figures.*figure), plain_time(second.figures.*figure), time_cell(change, true)}});
    if (!(first.figures.*figure) || !(second.figures.*figure) || figure == &Figures::mean_turnaround) return;
    // Each side's own interval says little of the change, since the two are paired.
    const auto bar = [&](const char* side, const study::Variant& variant, Ink ink) {
      return RowChart::Row{side, {{(variant.figures.*figure)->value}}, plain_time(variant.figures.*figure), ink};
    };
    chart.rows.insert(chart.rows.end(), {{name}, bar("First", first, Ink::Muted), bar("Second", second, Ink::Blue)});
  };
  add_time("Mean wait", &Figures::mean_wait, has_change ? std::optional(difference.change) : std::nullopt);
  add_time("95% started within", &Figures::p95_wait, difference.p95_change);
  add_time("Mean time to a result", &Figures::mean_turnaround, difference.turnaround_change);
  table.rows.push_back(
      {{"Jobs that did not run", count_text(first.figures.not_run), count_text(second.figures.not_run)}});
  for (const auto& [name, share] :
       {std::pair{"CPUs allocated", &Figures::cpu_utilisation}, {"GPUs allocated", &Figures::gpu_utilisation}}) {
    if (first.figures.*share || second.figures.*share)
      table.rows.push_back({{name, share_cell(first.figures.*share), share_cell(second.figures.*share)}});
  }
  if (difference.long_run_change) {
    table.note = "In other periods with jobs like these, the mean wait would change by " +
                 time_cell(difference.long_run_change, true) + '.';
  }

  Section section{"Side by side"};
  if (!options.anonymise) section.blocks.emplace_back(List{{"First: " + first.name, "Second: " + second.name}});
  if (!chart.rows.empty()) section.blocks.emplace_back(Chart{"How long do jobs wait?", std::move(chart)});
  section.blocks.emplace_back(std::move(table));
  return section;
}

/// Of many, those that gain most and those that lose most.
std::vector<GroupDifference> most_affected(std::vector<GroupDifference> groups) {
  std::erase_if(groups, [](const GroupDifference& group) { return group.jobs == 0; });
  if (groups.size() <= most_groups_shown) return groups;
  std::ranges::stable_sort(groups, {}, [](const GroupDifference& group) { return group.change.value; });
  groups.erase(groups.begin() + most_groups_shown / 2, groups.end() - most_groups_shown / 2);
  return groups;
}

void add_groups(RowChart& chart, const study::Difference& difference, const Classifier& way) {
  const std::string title = fmt::format("By {}", way.words);
  std::vector<GroupDifference> all = difference.groups;
  std::erase_if(all, [&](const GroupDifference& group) { return group.by != way.by; });
  const std::vector<GroupDifference> shown = most_affected(all);
  if (all.size() < 2 || shown.empty()) return;
  chart.rows.push_back(
      {shown.size() < all.size() ? fmt::format("{}, {} of {}", title, shown.size(), all.size()) : title});
  for (const GroupDifference& group : shown) {
    const char* const word = group.verdict == study::Verdict::Better  ? "gains"
                             : group.verdict == study::Verdict::Worse ? "loses"
                                                                      : "unclear";
    chart.rows.push_back({group.name.empty() ? "(none)" : owner_text(way.by, group.name), group.change,
                          fmt::format("{}, {}", plain_time(group.change, true), word), ink_of(group.verdict)});
  }
}

/// The charts cannot show these losers: a job that does not run has no wait.
Table dropped_table(const study::Difference& difference) {
  Table table{{"Jobs that no longer run", "Jobs"}};
  for (const Classifier& way : {classifiers[0], classifiers[1], owner_classifiers[0], owner_classifiers[1]}) {
    const std::string title = fmt::format("By {}", way.words);
    std::vector<GroupDifference> groups = difference.groups;
    std::erase_if(groups, [&](const GroupDifference& group) { return group.by != way.by || group.dropped == 0; });
    if (groups.empty()) continue;
    std::ranges::stable_sort(groups, std::greater(), &GroupDifference::dropped);
    const std::size_t shown = std::min(groups.size(), most_groups_shown);
    table.rows.push_back({{shown < groups.size() ? fmt::format("{}, {} of {}", title, shown, groups.size()) : title},
                          Table::Tone::Heading});
    for (const GroupDifference& group : std::span(groups).first(shown))
      table.rows.push_back({{owner_text(way.by, group.name), count_text(group.dropped)}});
  }
  return table;
}

Section winners_section(const study::Difference& difference) {
  Section section{"Who gains and who loses"};
  Table counts{{"In the second", "Jobs"}, {}, 1, "Counts are means over the simulations."};
  for (const auto& [what, count] : {std::pair{"Wait over a minute less", difference.gained},
                                    {"Wait over a minute more", difference.lost},
                                    {"No longer run", difference.dropped},
                                    {"Run only now", difference.admitted},
                                    {"Are killed only now", difference.cut_short},
                                    {"Are no longer killed", difference.spared},
                                    {"Starve only now", difference.starved},
                                    {"No longer starve", difference.relieved}}) {
    if (count > 0 || counts.rows.size() < 3) counts.rows.push_back({{what, count_text(count)}});
  }
  if (!difference.same_jobs)
    return {section.title, {Paragraph{"The two have different jobs, so they cannot be compared job by job."}}};

  if (difference.harms_jobs && difference.dropped > 0) section.blocks.emplace_back(dropped_table(difference));
  const Axis axis{"Change in mean wait", Axis::Unit::Duration};
  RowChart kinds{axis,
                 {{"All jobs", difference.change, plain_time(difference.change, true), ink_of(difference.verdict)}}};
  for (const Classifier& way : classifiers) add_groups(kinds, difference, way);
  if (difference.jobs > 0)
    section.blocks.emplace_back(Chart{"Which jobs wait less, and which more?", std::move(kinds)});
  RowChart owners{axis};
  for (const Classifier& way : owner_classifiers) add_groups(owners, difference, way);
  if (!owners.rows.empty())
    section.blocks.emplace_back(Chart{"Whose jobs wait less, and whose more?", std::move(owners)});
  section.blocks.emplace_back(std::move(counts));
  return section;
}

}  // namespace

Report report_of(const study::Comparison& comparison, const Options& options) {
  study::Variant first = comparison.first;
  study::Variant second = comparison.second;
  const study::Difference& difference = *second.difference;
  Report report = begin_study("comparison", comparison.heading, second.replicas);
  report.figures = {{"Mean wait, first", plain_time(first.figures.mean_wait)},
                    {"Mean wait, second", plain_time(second.figures.mean_wait)}};
  if (const study::Estimate& change = difference.change; difference.jobs > 0 || !difference.same_jobs) {
    report.figures.push_back(
        {"Change", plain_time(change, true),
         change.low ? plain_time({{*change.low}}, true) + " to " + plain_time({{*change.high}}, true) : ""});
  }
  report.figures.push_back({"The second is", std::string(to_string(difference.verdict))});
  report.sections = {sides_section(first, second, options), winners_section(difference)};

  study::Heading heading = comparison.heading;
  if (second.demand != first.demand)
    heading.demand = fmt::format("in the first, {}. In the second, {}", first.demand, second.demand);
  for (const std::string& note : second.notes) heading.notes.push_back("in the second, " + note);
  for (const GroupDifference& group : difference.groups) {
    if (group.by == "user" || group.by == "account")
      (group.by == "user" ? heading.users : heading.accounts).push_back(group.name);
  }
  first.name = "First";
  second.name = "Second";
  end_study(report, heading, std::array<const study::Variant*, 2>{&first, &second}, options);
  return report;
}

}  // namespace twinrack::report
