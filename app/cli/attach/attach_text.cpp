#include "app/cli/attach/attach_text.hpp"

#include <cmath>

#include <fmt/format.h>

#include "app/cli/result_text.hpp"
#include "model/analysis/wording.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/live/clock_text.hpp"

namespace twinrack::cli {
namespace {

using live::Estimate;

constexpr std::size_t most_starts_shown = 15;

struct Clock {
  Calendar calendar;

  std::string operator()(Seconds moment) const { return live::clock_text(calendar, moment); }
};

/// Three cells, or without any draws only the last.
template <class Value, class Show>
void add_cells(TableRow& row, const Estimate<Value>& estimate, bool has_range, Show show) {
  const auto& [low, likely, high] = estimate.by_habits;
  if (has_range) row.insert(row.end(), {show(likely), show(low) == show(high) ? "" : show(low) + " to " + show(high)});
  row.push_back(show(estimate.by_limits));
}

TableRow header(TableRow first, bool has_range, const std::string& what = "") {
  if (has_range) first.insert(first.end(), {what + "Likely", "Range"});
  first.push_back((has_range ? "" : what) + "By limits");
  return first;
}

std::string whole_percent(double share) { return fmt::format("{:.0f}%", share * 100); }

std::string short_name(Symbol name) {
  std::string text = one_line(name.str());
  constexpr std::size_t longest = 24;
  if (text.size() <= longest) return text;
  // Not in the middle of a letter.
  std::size_t end = longest - 3;
  while (end > 0 && (text[end] & 0xc0) == 0x80) --end;
  return text.substr(0, end) + "...";
}

std::string starts_text(const live::Forecast& forecast, const Clock& clock) {
  std::vector<TableRow> rows{header({"Job", "User"}, forecast.draws > 0)};
  rows.front().emplace_back("squeue --start");
  std::map<std::string, std::int64_t> stuck;
  std::int64_t later = 0;
  std::int64_t unlisted = 0;
  for (const live::Forecast::Start& job : forecast.starts) {
    if (job.is_stuck) {
      ++stuck[one_line(job.reason.str())];
    } else if (job.start.by_habits.likely == never) {
      ++later;
    } else if (rows.size() > most_starts_shown) {
      ++unlisted;
    } else {
      TableRow& row = rows.emplace_back(TableRow{to_string(job.id) + ' ' + short_name(job.name), short_name(job.user)});
      add_cells(row, job.start, forecast.draws > 0, clock);
      row.push_back(job.by_slurm == never ? "none" : clock(job.by_slurm));
    }
  }
  std::string text = rows.size() > 1 ? table(rows) : "";
  if (unlisted > 0) text += fmt::format("and {} more, which --json lists\n", fmt::group_digits(unlisted));
  if (later > 0)
    text += fmt::format("No start within {}: {}\n", format_duration(forecast.horizon), counted(later, "job"));
  for (const auto& [reason, count] : stuck)
    text += fmt::format("No forecast while {} holds: {}\n", reason, counted(count, "job"));
  return text.empty() ? "" : "\nStarts\n" + text;
}

std::string use_ahead_text(const live::Report& report, const Clock& clock) {
  const live::Forecast& forecast = report.forecast;
  const bool has_range = forecast.draws > 0;
  const bool has_gpus = report.scene.cluster.capacity().gpus > 0;
  std::vector<TableRow> rows{header({"From"}, has_range, "CPUs: ")};
  if (has_gpus) rows.front() = header(rows.front(), has_range, "GPUs: ");
  for (const live::Forecast::Use& use : forecast.utilisation) {
    TableRow& row = rows.emplace_back(TableRow{clock(use.when.from)});
    add_cells(row, use.cpus, has_range, whole_percent);
    if (has_gpus) add_cells(row, use.gpus, has_range, whole_percent);
  }
  return rows.size() > 1 ? "\nUtilisation\n" + table(rows) : "";
}

std::string drift_text(const live::Drift& drift) {
  if (drift.jobs == 0) return "";
  const bool compares = drift.common.forecasts > 0;
  const live::Drift::Errors& errors = compares ? drift.common : drift.all;
  std::vector<TableRow> rows{{"Error", "Median", "95th percentile", "Within 2 min"}};
  for (const auto& [name, error] :
       {std::pair{"Likely", errors.by_habits}, {"By limits", errors.by_limits}, {"squeue --start", errors.by_slurm}}) {
    if (error.distance)
      rows.push_back({name, format_duration(error.distance->median), format_duration(error.distance->p95),
                      whole_percent(*error.close)});
  }
  return fmt::format("\nDrift\n{}{} of {} scored; {}. {} of real starts were in the range.\n", table(rows),
                     counted(drift.all.forecasts, "forecast"), counted(drift.jobs, "job"),
                     compares ? fmt::format("the table has the {} for which all three gave a start",
                                            fmt::group_digits(errors.forecasts))
                              : "squeue gave a start for none",
                     whole_percent(*drift.in_range));
}

std::string request_answer_text(const live::RequestAnswer& answer, bool has_range, const Clock& clock) {
  const live::RequestAnswer::Variant& asked = answer.variants.front();
  if (!asked.refusal.empty()) return fmt::format("\nSlurm would refuse this job: {}\n", asked.refusal);
  std::vector<TableRow> rows{header({"Request", "Runs"}, has_range, "Starts: ")};
  rows.front().emplace_back("Ends");
  std::string refused;
  for (const live::RequestAnswer::Variant& variant : answer.variants) {
    const std::string name = variant.changes.empty() ? "As given" : quoted_line(variant.changes);
    if (!variant.refusal.empty()) {
      refused += fmt::format("With {} it would be refused: {}\n", name, one_line(variant.refusal));
      continue;
    }
    TableRow& row = rows.emplace_back(TableRow{name, format_duration(variant.runtime)});
    add_cells(row, variant.start, has_range, clock);
    row.push_back(clock(variant.end.by_habits.likely));
  }
  const Seconds start = asked.start.by_habits.likely;
  std::string verdict =
      start == never
          ? fmt::format("It would not start within {} ({}).", format_duration(answer.horizon), asked.reason.str())
      : start < minute
          ? "It would start at once."
          : fmt::format("It would start in about {}.", format_duration(minute * std::round(start / minute)));
  const live::RequestAnswer::Variant& best = answer.variants[answer.best];
  const Seconds gain = asked.end.by_habits.likely - best.end.by_habits.likely;
  if (answer.best > 0) {
    verdict += fmt::format(" With {} it would finish {}sooner.", quoted_line(best.changes),
                           gain == never ? "" : format_duration(minute * std::round(gain / minute)) + ' ');
  } else if (rows.size() > 2) {
    verdict += " No smaller request would finish sooner.";
  }
  return fmt::format("\n{}\n\n{}{}{}", verdict, table(rows), refused,
                     rows.size() > 2 ? "A narrower request is assumed to take the same CPU time in all.\n" : "");
}

std::string change_cost_text(const live::ChangeCost& cost, const live::Report& report, const Clock& clock) {
  const bool has_range = report.forecast.draws > 0;
  std::vector<TableRow> rows{header({"For the jobs there now"}, has_range)};
  const auto add = [&](std::string name, const auto& estimate, auto show) {
    add_cells(rows.emplace_back(TableRow{std::move(name)}), estimate, has_range, show);
  };
  const auto count = [](double number) { return fmt::format("{}", std::llround(number)); };
  const auto tenths = [](double number) { return fmt::format("{:.1f}", std::round(number * 10) / 10 + 0.0); };
  const auto span = [](Seconds time) {
    return time < Seconds{} ? "-" + format_duration(time * -1) : format_duration(time);
  };
  add("Start later", cost.delayed, count);
  add("Start sooner", cost.advanced, count);
  add("No longer start within " + format_duration(cost.horizon), cost.stranded, count);
  add("Are interrupted", cost.interrupted, count);
  add("Added wait in all", cost.added_wait, span);
  add("Longest delay", cost.longest_delay, span);
  add("CPU-hours put off", cost.cpu_hours, tenths);
  if (report.scene.cluster.capacity().gpus > 0) add("GPU-hours put off", cost.gpu_hours, tenths);
  if (cost.takes_nodes) add("The nodes are empty at", cost.nodes_empty, clock);
  return '\n' + table(rows);
}

}  // namespace

std::string state_text(const live::Report& report) {
  const live::Observation& observation = report.observation;
  std::string jobs = fmt::format("{} running, {} pending", fmt::group_digits(report.jobs_in(JobState::Running)),
                                 fmt::group_digits(report.jobs_in(JobState::Pending)));
  if (const auto suspended = report.jobs_in(JobState::Suspended); suspended > 0)
    jobs += fmt::format(", {} suspended", suspended);
  const auto out = std::ranges::count_if(observation.nodes,
                                         [](const live::ObservedNode& node) { return node.health != NodeHealth::Up; });
  std::string text =
      labelled("Cluster",
               cluster_text(report.scene.cluster) + (out > 0 ? fmt::format("; {} down or drained", out) : "")) +
      labelled("Seen", fmt::format("{}, Slurm {}", report.scene.workload.calendar.format({}, "%a %d %b %T"),
                                   observation.version)) +
      labelled("Jobs", jobs) +
      labelled("Forecast", (report.forecast.draws == 0
                                ? "by time limits, as too few past jobs are known"
                                : fmt::format("{} from the runtimes of {}", counted(report.forecast.draws, "draw"),
                                              counted(report.habits.jobs(), "past job"))) +
                               "; no new jobs are assumed");
  if (report.effort.rough)
    text += labelled("", "rough: for a cluster this busy, backfill is only modelled every 10 min");
  for (const live::Gap& gap : observation.gaps)
    text += labelled(&gap == observation.gaps.data() ? "Not visible" : "", gap.text());
  return text;
}

std::string forecast_text(const live::Report& report) {
  const Clock clock{report.scene.workload.calendar};
  return starts_text(report.forecast, clock) + use_ahead_text(report, clock) + drift_text(report.drift);
}

std::string update_text(const live::Report& report) {
  const Clock clock{report.scene.workload.calendar};
  std::string text = fmt::format("{}  {} running, {} pending", clock.calendar.format({}, "%T"),
                                 report.jobs_in(JobState::Running), report.jobs_in(JobState::Pending));
  if (const auto& starts = report.forecast.starts; !starts.empty() && starts.front().start.by_habits.likely != never)
    text +=
        fmt::format("; next is {} at {}", to_string(starts.front().id), clock(starts.front().start.by_habits.likely));
  const live::Drift::Errors& errors = report.drift.common.forecasts > 0 ? report.drift.common : report.drift.all;
  if (errors.by_habits.distance) text += "; median error " + format_duration(errors.by_habits.distance->median);
  if (errors.by_slurm.distance) text += ", squeue's " + format_duration(errors.by_slurm.distance->median);
  return text + '\n';
}

std::string answers_text(const Answers& answers, const live::Report& report) {
  const Clock clock{report.scene.workload.calendar};
  std::string text;
  for (const std::string& change : answers.changes) text += labelled(text.empty() ? "What if" : "", one_line(change));
  if (answers.cost) text += change_cost_text(*answers.cost, report, clock);
  if (answers.request) text += request_answer_text(*answers.request, report.forecast.draws > 0, clock);
  return text;
}

}  // namespace twinrack::cli
