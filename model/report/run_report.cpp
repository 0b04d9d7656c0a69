#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "model/analysis/allocation.hpp"
#include "model/analysis/run_wording.hpp"
#include "model/analysis/summary.hpp"
#include "model/analysis/wording.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/diagnosis/diagnosis.hpp"
#include "model/report/anonymise.hpp"
#include "model/report/common_sections.hpp"

namespace twinrack::report {
namespace {

constexpr int chart_steps = 240;
constexpr std::size_t most_classes_shown = 8;
constexpr std::size_t most_jobs_shown = 10;

/// In the order of IdleCause.
constexpr std::array idle_inks{Ink::Green,  Ink::Blue,   Ink::Pink,      Ink::Orange, Ink::Sky,
                               Ink::Yellow, Ink::Purple, Ink::Vermilion, Ink::Grid};

class RunReporter {
public:
  RunReporter(const Run& run, const Summary& summary, const Diagnosis& diagnosis, const Options& options)
      : run_(run), options_(options), summary_(summary), diagnosis_(diagnosis), period_(summary.period) {}

  Report write() const {
    Report report{
        .kind = "run",
        .title = run_.title,
        .subtitle = cluster_text(run_.cluster) + " · " + dates_text(run_.calendar, {period_.from, period_.to}),
        .headline = diagnosis_.bottleneck.headline,
        .answer = diagnosis_.bottleneck.text,
        .figures = key_figures(),
        .sections = {capacity_section(), waits_section(), energy_section(draws(), false, options_),
                     assumptions_section(assumptions(), notes_of(run_), options_)}};
    const bool has_log = has_recorded_starts(run_);
    add_validation(
        report, has_log && run_.demand.is_plain() ? validation_json(run_, validate(run_)) : Json(),
        has_log
            ? "This run changes the log's demand, so its waits cannot be set against the recorded ones. A report of "
              "the plain replay shows how well the model fits."
            : "These jobs come from no log with recorded starts, so there is nothing to check the waits against.");
    if (has_log && run_.demand.is_plain()) {
      report.sections.back().blocks.emplace_back(
          Paragraph{"If this run changes the cluster or its policy, what that brings counts as error here."});
    }
    if (options_.anonymise) anonymise(report, names_of(&Attempt::user), names_of(&Attempt::account));
    return report;
  }

private:
  std::vector<KeyFigure> key_figures() const {
    std::vector<KeyFigure> figures;
    if (summary_.wait) {
      figures.push_back(
          {"Mean wait", rough_time(summary_.wait->mean.value), "of " + counted(summary_.waits_counted, "start")});
      figures.push_back({"95% started within", rough_time(summary_.wait->p95.value),
                         "half within " + rough_time(summary_.wait->median.value)});
    }
    for (const auto& [noun, split] : splits()) {
      figures.push_back({fmt::format("{} allocated", noun),
                         fmt::format("{:.0f}%", 100 * split->mean_allocated / split->capacity),
                         "of " + count_text(split->capacity)});
    }
    return figures;
  }

  std::vector<std::pair<std::string, const CapacitySplit*>> splits() const {
    std::vector<std::pair<std::string, const CapacitySplit*>> all{{"Cores", &diagnosis_.capacity.cores},
                                                                  {"GPUs", &diagnosis_.capacity.gpus}};
    std::erase_if(all, [](const auto& entry) { return entry.second->capacity == 0; });
    return all;
  }

  XyChart::Series over_time(std::string_view name, Ink ink, const StepCurve& curve) const {
    XyChart::Series series{std::string(name), ink, XyChart::Style::Area};
    const std::vector<double> means = curve.means({period_.from, period_.to}, chart_steps);
    for (int i = 0; i < chart_steps; ++i)
      series.points.push_back({(period_.from + period_.length() * i / (chart_steps - 1)).value, {means[i]}});
    return series;
  }

  XyChart time_chart(const std::string& what, std::optional<double> most) const {
    return {{.unit = Axis::Unit::Date, .from_zero = false, .calendar = run_.calendar}, {.label = what, .most = most}};
  }

  Section capacity_section() const {
    Section section{"Where the capacity went"};
    Table table{{"Mean over the period"}, {{{"Allocated"}, Table::Tone::Strong}, {{"… of which unused"}}}};
    for (const CauseName& cause : idle_causes) table.rows.push_back({{std::string(cause.label)}});
    table.rows.push_back({{"Capacity"}, Table::Tone::Strong});
    for (const auto& [noun, split] : splits()) {
      XyChart chart = time_chart(noun, split->capacity);
      chart.series.push_back(over_time("Allocated", Ink::Muted, split->allocated));
      for (std::size_t cause = 0; cause < idle_causes.size(); ++cause) {
        if (split->mean_idle[cause] > 0)
          chart.series.push_back(over_time(idle_causes[cause].label, idle_inks.at(cause), split->idle[cause]));
      }
      const bool is_gpus = split == &diagnosis_.capacity.gpus;
      if (period_.length() > Seconds{})
        section.blocks.emplace_back(
            Chart{is_gpus ? "Why did GPUs stand idle?" : "Why did cores stand idle?", std::move(chart)});

      table.columns.insert(table.columns.end(), {noun, "Share"});
      auto row = table.rows.begin();
      const auto put = [&, capacity = split->capacity](std::optional<double> mean) {
        std::vector<std::string>& cells = (row++)->cells;
        cells.push_back(!mean ? "not known" : *mean == 0 ? absent : count_text(*mean));
        cells.push_back(mean.value_or(0) == 0 ? absent : percent(*mean / capacity));
      };
      const std::optional<Unused>& unused = is_gpus ? diagnosis_.unused_gpus : diagnosis_.unused_cores;
      put(split->mean_allocated);
      put(unused ? std::optional(unused->amount) : std::nullopt);
      for (const double mean : split->mean_idle) put(mean);
      put(split->capacity);
    }
    std::erase_if(table.rows, [](const Table::Row& row) {
      return std::ranges::count(row.cells, absent) + 1 == std::ssize(row.cells);
    });
    table.note =
        "Stranded: a waiting job could have used them, but their node lacked memory, CPUs or GPUs. Held: kept free "
        "until a big job had all it needed. Partition walls: they would have suited a job that waited in another "
        "partition. Unused: allocated to a job that left them idle.";
    section.blocks.emplace_back(std::move(table));
    return section;
  }

  Section waits_section() const {
    Section section{"Who waited, and for what"};
    if (const WaitSplit& waits = diagnosis_.capacity.waits; waits.total() > 0) {
      RowChart causes{{"Share of all waiting", Axis::Unit::Share}, {}, true};
      for (std::size_t cause = 0; cause < wait_causes.size(); ++cause) {
        const double share = waits.of(cause) / waits.total();
        if (share >= 0.0005) causes.rows.push_back({std::string(wait_causes[cause].label), {{share}}, percent(share)});
      }
      if (causes.rows.size() > 1) section.blocks.emplace_back(Chart{"What did jobs wait for?", std::move(causes)});
      if (period_.length() > Seconds{}) section.blocks.emplace_back(Chart{"How long was the queue?", queue_chart()});
    }
    section.blocks.emplace_back(classes_table());
    if (Table jobs = longest_waits(); !jobs.rows.empty()) section.blocks.emplace_back(std::move(jobs));
    return section;
  }

  XyChart queue_chart() const {
    XyChart chart = time_chart("Pending jobs", std::nullopt);
    chart.series.push_back(over_time("", Ink::Blue, pending_curve(run_.history)));
    return chart;
  }

  Table classes_table() const {
    Table table{{"Waits", "Starts", "Mean from Submit", "95% from Submit", "Mean from Eligible", "95% from Eligible",
                 "Never started"}};
    const auto add = [&](const std::string& name, const WaitRow& row, Table::Tone tone) {
      std::vector<std::string> cells{name, count_text(static_cast<double>(row.started))};
      for (const auto& waits : {row.from_submit, row.from_eligible}) {
        for (const auto figure : {&Statistics::mean, &Statistics::p95})
          cells.push_back(waits ? rough_time(((*waits).*figure).value) : absent);
      }
      cells.push_back(count_text(static_cast<double>(row.not_started)));
      table.rows.push_back({std::move(cells), tone});
    };
    add("All jobs", diagnosis_.all_jobs, Table::Tone::Strong);
    for (const WaitTable& waits : diagnosis_.waits) {
      if (waits.rows.size() < 2) continue;
      const std::string some = waits.rows.size() > most_classes_shown
                                   ? fmt::format(", {} of {}", most_classes_shown, waits.rows.size())
                                   : "";
      table.rows.push_back({{waits.title + some}, Table::Tone::Heading});
      for (const WaitRow& row : longest_waiting(waits.rows, most_classes_shown))
        add(owner_text(waits.by, row.name), row, Table::Tone::Plain);
    }
    if (diagnosis_.all_jobs.not_started == 0) table.columns.pop_back();
    table.note = "A job is eligible once its dependencies, holds and start time allow it to run.";
    return table;
  }

  Table longest_waits() const {
    std::vector<const Attempt*> jobs;
    for (const Attempt& job : run_.history.attempts) {
      if (job.started() && period_.counts_wait_of(job)) jobs.push_back(&job);
    }
    const std::size_t shown = std::min(jobs.size(), most_jobs_shown);
    std::ranges::partial_sort(jobs, jobs.begin() + static_cast<std::ptrdiff_t>(shown), {},
                              [](const Attempt* job) { return std::pair((job->submit - job->start).value, job); });
    Table table{{"The longest waits", "User", "Partition", "CPUs", "GPUs", "Time limit", "Wait"}, {}, 3};
    for (const Attempt* const job : std::span(jobs).first(shown)) {
      // A job's id leads anyone with an account on the cluster to its owner.
      const std::string name = options_.anonymise ? fmt::format("job{}", table.rows.size() + 1)
                                                  : to_string(job->id) + ' ' + one_line(job->name.str());
      table.rows.push_back(
          {{name, owner_text("user", job->user.str()), job->partition.str(), std::to_string(job->tres.cpus),
            std::to_string(job->tres.gpus), job->time_limit == never ? "none" : format_duration(job->time_limit),
            rough_time((job->start - job->submit).value)}});
    }
    return table;
  }

  std::vector<PowerDraw> draws() const {
    if (!summary_.energy || period_.length() <= Seconds{}) return {};
    const double watts = summary_.energy->value / period_.length().value;
    return {{"This period, " + format_duration(period_.length()), watts, period_.length()},
            {"A year at this load", watts}};
  }

  std::vector<std::string> assumptions() const {
    std::vector<std::string> list{
        fmt::format(
            "This is one simulation, under the {} policy. Waits move by several percent from one to the next, so "
            "judge a change by a comparison, which has error bars.",
            to_string(run_.policy)),
        fmt::format("Figures cover {}.", period_text(run_, period_)),
        fmt::format("Demand: {}.", demand_text(run_.demand)),
        fmt::format("Of {}, {} were rejected, {} never left the queue, and {} could not be simulated.",
                    counted(summary_.jobs_read(), "job"), fmt::group_digits(summary_.jobs_in(JobState::Rejected)),
                    fmt::group_digits(summary_.jobs_in(JobState::Pending)), fmt::group_digits(summary_.jobs_left_out)),
        run_.history.programs.empty()
            ? "Runtimes are fixed, and jobs are taken to use all that they hold. So slow storage or a slow network "
              "cannot show."
            : "Where a job is described by its work, its runtime follows from the platform's hardware figures."};
    if (static_cast<double>(run_.cluster.capacity().cpus) != diagnosis_.capacity.cores.capacity)
      list.emplace_back("Slurm counts more than one CPU for each core of some nodes.");
    if (diagnosis_.capacity.sampled)
      list.emplace_back("The run is large, so causes were worked out at a sample of its moments.");
    return list;
  }

  std::vector<std::string> names_of(Symbol Attempt::*owner) const {
    std::unordered_set<Symbol> seen;
    std::vector<std::string> names;
    for (const Attempt& job : run_.history.attempts) {
      if (seen.insert(job.*owner).second) names.push_back((job.*owner).str());
    }
    return names;
  }

  const Run& run_;
  const Options& options_;
  const Summary& summary_;
  const Diagnosis& diagnosis_;
  Period period_;
};

}  // namespace

Report report_of(const Run& run, const Options& options) {
  return report_of(run, summarise(run), diagnose(run), options);
}

Report report_of(const Run& run, const Summary& summary, const Diagnosis& diagnosis, const Options& options) {
  return RunReporter(run, summary, diagnosis, options).write();
}

}  // namespace twinrack::report
