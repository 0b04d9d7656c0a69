#include "app/cli/study/study_text.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "app/cli/result_text.hpp"
#include "model/analysis/wording.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/commands/command_line.hpp"
#include "model/study/wording.hpp"

namespace twinrack::cli {
namespace {

using namespace study;

constexpr std::size_t most_owners_shown = 3;
constexpr std::size_t most_remarks = 10;

std::string time_cell(const std::optional<Estimate>& time) { return time ? time_text(*time) : "-"; }
std::string plain_time_cell(const std::optional<Estimate>& time) { return time ? time_text({time->value}) : "-"; }
std::string share_cell(const std::optional<Estimate>& share) { return share ? percent(share->value) : "-"; }
std::string count_cell(double count) {
  return count >= 10 ? fmt::to_string(fmt::group_digits(std::llround(count))) : fmt::format("{:.2g}", count);
}

std::string target_cell(TargetResult target) {
  if (target.figure) target.figure = Estimate{target.figure->value};
  return figure_text(target) + (!target.certain ? " ?" : target.met ? " +" : " -");
}

std::string opening(const Heading& heading) {
  return one_line(heading.title) + "\n\n" + labelled("Answer", heading.answer);
}

std::string labelled_lines(std::string_view label, const std::vector<std::string>& lines) {
  std::string text;
  for (std::size_t i = 0; i < std::min(lines.size(), most_remarks); ++i)
    text += labelled(i == 0 ? label : "", lines[i]);
  return lines.size() <= most_remarks
             ? text
             : text + labelled("", fmt::format("and {} more, which --json gives", lines.size() - most_remarks));
}

std::string closing(const Heading& heading) {
  return '\n' + (heading.bottleneck.empty() ? "" : labelled("Baseline", heading.bottleneck)) +
         labelled("Demand", heading.demand) + labelled_lines("Assumptions", heading.assumptions);
}

/// The failures, the reasons for verdicts that the figures do not show, and the notes that only some variants have.
std::string remarks_on(const std::vector<const Variant*>& variants) {
  std::vector<std::string> failures;
  std::vector<std::string> caveats;
  std::map<std::string, std::vector<std::string>> names_by_note;
  for (const Variant* variant : variants) {
    if (!variant->failure.empty()) failures.push_back(fmt::format("{}: {}", variant->name, variant->failure));
    if (variant->difference && (variant->difference->harms_jobs || !variant->difference->same_jobs)) {
      caveats.push_back(fmt::format("{}. {}", variant->name, variant->difference->sentence));
    }
    for (const std::string& note : variant->notes) names_by_note[note].push_back(variant->name);
  }
  std::vector<std::string> notes;
  notes.reserve(names_by_note.size());
  for (const auto& [note, names] : names_by_note) {
    notes.push_back(fmt::format("{}{}: {}", names.front(),
                                names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "", note));
  }
  return labelled_lines("Failed", failures) + labelled_lines("Mind", caveats) + labelled_lines("Notes", notes);
}

void add_target_headings(TableRow& row, const Figures& figures) {
  for (std::size_t i = 0; i < figures.targets.size(); ++i) row.push_back(fmt::format("target {}", i + 1));
}

std::string target_legend(const Figures& figures) {
  std::string text;
  for (std::size_t i = 0; i < figures.targets.size(); ++i)
    text += labelled(fmt::format("Target {}", i + 1), figures.targets[i].text);
  return text.empty() ? text : text + labelled("", "+ is met, - is missed, and ? is within the interval");
}

std::string sides_table(const Figures& first, const Figures& second, const Difference& difference) {
  const auto change = [](const std::optional<Estimate>& time) { return time ? change_text(*time) : "-"; };
  const bool has_change = difference.jobs > 0 || !difference.same_jobs;
  std::vector<TableRow> rows{
      {"", "first", "second", difference.same_jobs ? "change, on the same jobs" : "change"},
      {"Mean wait", plain_time_cell(first.mean_wait), plain_time_cell(second.mean_wait),
       has_change ? change(difference.change) : "-"},
      {"95th percentile", plain_time_cell(first.p95_wait), plain_time_cell(second.p95_wait),
       change(difference.p95_change)},
      {"Mean turnaround", plain_time_cell(first.mean_turnaround), plain_time_cell(second.mean_turnaround),
       change(difference.turnaround_change)},
      {"Jobs not run", count_cell(first.not_run), count_cell(second.not_run)},
      {"CPU utilisation", share_cell(first.cpu_utilisation), share_cell(second.cpu_utilisation)}};
  if (first.gpu_utilisation || second.gpu_utilisation) {
    rows.push_back({"GPU utilisation", share_cell(first.gpu_utilisation), share_cell(second.gpu_utilisation)});
  }
  if (first.watts && second.watts)
    rows.push_back({"Mean power", format_amount(first.watts->value, "W"), format_amount(second.watts->value, "W")});
  return table(rows);
}

/// Of many accounts or users: those that gain most and lose most, beyond doubt.
std::vector<GroupDifference> worth_showing(std::vector<GroupDifference> groups) {
  if (groups.size() <= 2 * most_owners_shown) return groups;
  std::erase_if(groups, [](const GroupDifference& group) { return group.verdict == Verdict::Unclear; });
  std::ranges::stable_sort(groups, {}, [](const GroupDifference& group) {
    return std::tuple(group.verdict == Verdict::Worse, group.dropped, group.change.value);
  });
  const auto gainers = static_cast<std::size_t>(std::ranges::count(groups, Verdict::Better, &GroupDifference::verdict));
  groups.erase(groups.begin() + std::min(gainers, most_owners_shown),
               groups.end() - std::min(groups.size() - gainers, most_owners_shown));
  return groups;
}

std::string groups_table(const Difference& difference) {
  std::vector<TableRow> rows{{"Mean wait", "jobs", "first", "second", "change", ""}};
  for (auto first = difference.groups.begin(); first != difference.groups.end();) {
    const auto end = std::find_if(first, difference.groups.end(),
                                  [&](const GroupDifference& group) { return group.by != first->by; });
    std::string by = first->by == "gpu_use" ? "GPU use" : first->by;
    std::ranges::replace(by, '_', ' ');
    const std::vector<GroupDifference> all(std::exchange(first, end), end);
    const std::vector<GroupDifference> shown = is_one_of(by, "account user") ? worth_showing(all) : all;
    if (all.size() < 2 || shown.empty()) continue;
    rows.push_back({fmt::format(
        "By {}{}", by, shown.size() < all.size() ? fmt::format(" ({} of {})", shown.size(), all.size()) : "")});
    for (const GroupDifference& group : shown) {
      const char* const word = group.verdict == Verdict::Better  ? "gains"
                               : group.verdict == Verdict::Worse ? "loses"
                                                                 : "unclear";
      TableRow& row =
          rows.emplace_back(TableRow{"  " + one_line(group.name), count_cell(group.jobs), "-", "-", "-", word});
      if (group.jobs > 0)
        row = {row[0], row[1], time_text({group.before}), time_text({group.after}), change_text(group.change), word};
      if (group.dropped > 0) row.push_back(count_cell(group.dropped) + " dropped");
    }
  }
  return rows.size() == 1 ? "" : '\n' + table(rows);
}

TableRow sweep_row(const std::vector<std::string>& values, const Variant& variant, bool shows_gpus) {
  TableRow row;
  for (const std::string& value : values) row.push_back(one_line(value));
  const std::optional<Difference>& difference = variant.difference;
  row.emplace_back(difference ? to_string(difference->verdict) : variant.failure.empty() ? "" : "failed");
  if (!variant.failure.empty()) return row;
  const Figures& figures = variant.figures;
  const bool has_change = difference && (difference->jobs > 0 || !difference->same_jobs);
  row.insert(row.end(), {plain_time_cell(figures.mean_wait), has_change ? change_text(difference->change) : "",
                         plain_time_cell(figures.p95_wait), plain_time_cell(figures.mean_turnaround),
                         share_cell(figures.cpu_utilisation)});
  if (shows_gpus) row.push_back(share_cell(figures.gpu_utilisation));
  row.push_back(count_cell(figures.not_run));
  for (const TargetResult& target : figures.targets) row.push_back(target_cell(target));
  return row;
}

std::string frontier_table(const Plan& plan) {
  const Figures& today = plan.options.front().variant.figures;
  std::vector<TableRow> rows{{"Cost against wait", "price", "with electricity", "peak power", "mean wait"}};
  add_target_headings(rows[0], today);
  for (std::size_t i = 0; i < plan.options.size(); ++i) {
    const Option& option = plan.options[i];
    if (!option.on_frontier && !option.variant.settings.empty() && i != plan.choice && i != plan.nearest) continue;
    TableRow& row = rows.emplace_back(TableRow{(i == plan.choice ? "> " : "  ") + one_line(option.variant.name),
                                               money_text(option.price, ""), money_text(option.cost, ""),
                                               option.peak_watts ? format_amount(*option.peak_watts, "W") : "-",
                                               plain_time_cell(option.variant.figures.mean_wait)});
    for (const TargetResult& target : option.variant.figures.targets) row.push_back(target_cell(target));
  }
  for (TableRow& row : rows) {
    if (!plan.options.front().peak_watts) row.erase(row.begin() + 3);
    if (!plan.price_per_kwh) row.erase(row.begin() + 2);
  }
  return table(rows);
}

/// As `--set` takes them, quoted for a shell.
std::string settings_text(const std::vector<std::string>& settings) {
  std::vector<std::string> options;
  options.reserve(settings.size());
  for (const std::string& setting : settings) options.push_back("--set " + shell_word(setting));
  return fmt::to_string(fmt::join(options, " "));
}

}  // namespace

std::string result_text(const Comparison& comparison) {
  const Difference& difference = *comparison.second.difference;
  std::string text = opening(comparison.heading);
  if (difference.jobs > 0) {
    text += labelled("Job by job", fmt::format("of {}, {} wait over a minute less and {} over a minute more",
                                               jobs_text(difference.jobs), count_cell(difference.gained),
                                               count_cell(difference.lost)));
  }
  if (difference.cut_short + difference.spared > 0) {
    text += labelled("Killed", fmt::format("{} only in the first, and {} only in the second",
                                           jobs_text(difference.spared), count_cell(difference.cut_short)));
  }
  if (difference.long_run_change) {
    text +=
        labelled("Other periods",
                 fmt::format("with jobs like these, a mean wait of {} in the first, and a change of {}",
                             time_cell(comparison.first.figures.mean_wait), change_text(*difference.long_run_change)));
  }
  if (comparison.second.demand != comparison.first.demand) text += labelled("Second demand", comparison.second.demand);
  return text + labelled_lines("Notes", comparison.second.notes) + '\n' +
         sides_table(comparison.first.figures, comparison.second.figures, difference) + groups_table(difference) +
         closing(comparison.heading);
}

std::string result_text(const Sweep& sweep) {
  const Figures& baseline = sweep.baseline.figures;
  const bool shows_gpus = baseline.gpu_utilisation.has_value();
  std::vector<TableRow> rows{sweep.keys};
  rows[0].insert(rows[0].end(), {"verdict", "mean wait", "change", "95th pct", "turnaround", "CPUs"});
  if (shows_gpus) rows[0].emplace_back("GPUs");
  rows[0].emplace_back("not run");
  add_target_headings(rows[0], baseline);
  std::vector<std::string> label(sweep.keys.size());
  label[0] = "baseline";
  rows.push_back(sweep_row(label, sweep.baseline, shows_gpus));
  std::vector<const Variant*> variants;
  for (const Sweep::Row& row : sweep.rows) {
    rows.push_back(sweep_row(row.values, row.variant, shows_gpus));
    variants.push_back(&row.variant);
  }
  const std::string remarks = target_legend(baseline) + remarks_on(variants);
  return opening(sweep.heading) + '\n' + table(rows) + (remarks.empty() ? "" : '\n' + remarks) + closing(sweep.heading);
}

std::string result_text(const Plan& plan) {
  std::string text = opening(plan.heading) + labelled("Headroom", plan.headroom.sentence);
  if (plan.choice && !plan.options[*plan.choice].variant.settings.empty()) {
    text += fmt::format("{:14}{}\n", "To simulate", settings_text(plan.options[*plan.choice].variant.settings));
  }
  std::vector<const Variant*> variants;
  std::vector<std::string> doubts;
  for (std::size_t i = 0; i < plan.options.size(); ++i) {
    const Option& option = plan.options[i];
    variants.push_back(&option.variant);
    if (i >= plan.choice.value_or(0) || !option.confirmation) continue;
    const bool is_close = std::ranges::all_of(option.variant.figures.targets, &TargetResult::met);
    doubts.push_back(fmt::format("{}, for {}, {}", option.variant.name, money_text(option.price, plan.currency),
                                 is_close ? "meets the targets on average, but that may be chance"
                                          : "met the targets, but not again on fresh seeds"));
  }
  return text + labelled_lines("Cheaper", doubts) + '\n' + frontier_table(plan) + '\n' +
         target_legend(plan.options.front().variant.figures) + remarks_on(variants) + closing(plan.heading);
}

}  // namespace twinrack::cli
