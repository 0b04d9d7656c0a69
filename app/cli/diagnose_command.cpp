#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/result_text.hpp"
#include "app/cli/simulate_scene.hpp"
#include "app/cli/terminal.hpp"
#include "model/analysis/wording.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/diagnosis/diagnosis_json.hpp"

namespace twinrack::cli {
namespace {

constexpr std::size_t most_wait_rows = 10;

std::string capacity_table(const Diagnosis& diagnosis) {
  std::vector<TableRow> rows{{"Where the capacity went"}, {"  Allocated"}, {"    of which unused"}};
  for (const CauseName& cause : idle_causes) rows.push_back({fmt::format("  {}", cause.label)});
  rows.push_back({"  Capacity"});
  const auto add = [&](const char* name, const CapacitySplit& split, const std::optional<Unused>& unused) {
    if (split.capacity == 0) return;
    auto row = rows.begin();
    const auto put = [&](std::string mean, std::string share) {
      row->insert(row->end(), {std::move(mean), std::move(share)});
      ++row;
    };
    const auto put_mean = [&](double mean) { put(fmt::format("{:.1f}", mean), percent(mean / split.capacity)); };
    put(name, "share");
    put_mean(split.mean_allocated);
    unused ? put_mean(unused->amount) : put("unknown", "-");
    for (const double mean : split.mean_idle) put_mean(mean);
    put_mean(split.capacity);
  };
  add("cores", diagnosis.capacity.cores, diagnosis.unused_cores);
  add("GPUs", diagnosis.capacity.gpus, diagnosis.unused_gpus);
  return table(rows);
}

std::string waited_for_table(const WaitSplit& waits) {
  if (waits.total() == 0) return "";
  std::vector<TableRow> rows{{"What jobs waited for", "share", "indirectly"}};
  for (std::size_t cause = 0; cause < wait_causes.size(); ++cause) {
    if (waits.of(cause) == 0) continue;
    rows.push_back({fmt::format("  {}", wait_causes[cause].label), percent(waits.of(cause) / waits.total()),
                    percent(waits.indirect[cause] / waits.total())});
  }
  return '\n' + table(rows);
}

TableRow wait_cells(const WaitRow& row, std::string_view indent) {
  TableRow cells{std::string(indent) + one_line(row.name), fmt::to_string(fmt::group_digits(row.started))};
  for (const auto& waits : {row.from_submit, row.from_eligible}) {
    for (const auto figure : {&Statistics::mean, &Statistics::p95})
      cells.push_back(waits ? format_duration((*waits).*figure) : "-");
  }
  if (row.not_started > 0) cells.push_back(fmt::format("+{} never", fmt::group_digits(row.not_started)));
  return cells;
}

std::string waits_table(const Diagnosis& diagnosis) {
  std::vector<TableRow> rows{{"Waits", "", "from Submit", "", "from Eligible"},
                             {"", "started", "mean", "95%", "mean", "95%"},
                             wait_cells(diagnosis.all_jobs, "")};
  for (const WaitTable& waits : diagnosis.waits) {
    if (waits.rows.size() < 2) continue;
    rows.push_back({std::string(waits.title)});
    for (const WaitRow& row : longest_waiting(waits.rows, most_wait_rows)) rows.push_back(wait_cells(row, "  "));
    if (waits.rows.size() > most_wait_rows)
      rows.push_back({fmt::format("  and {} more in --json", waits.rows.size() - most_wait_rows)});
  }
  return table(rows);
}

}  // namespace

void diagnose_command(const RunOptions& options) {
  const Run run = open_or_simulate(options.scene, options.out);
  const Diagnosis diagnosis = diagnose(run);
  if (options.json) return print_bytes(json_text(diagnosis_json(run, diagnosis)));
  print_result(heading(run) + labelled("Period", period_text(run, diagnosis.period)) + '\n' +
               labelled("Bottleneck", diagnosis.bottleneck.headline + '\n' + diagnosis.bottleneck.text) + '\n' +
               capacity_table(diagnosis) + waited_for_table(diagnosis.capacity.waits) + '\n' + waits_table(diagnosis));
}

}  // namespace twinrack::cli
