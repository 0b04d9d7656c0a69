#include "model/study/files/result_csv.hpp"

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/formats/csv_cell.hpp"

namespace twinrack::study {
namespace {

/// Every row has the same columns, so the first to be filled names them.
class Sheet {
public:
  void text(std::string column, std::string cell) {
    if (rows_.empty()) {
      make_csv_cell(column);
      header_.push_back(std::move(column));
    }
    if (!to_number<double>(cell)) make_csv_cell(cell);
    row_.push_back(std::move(cell));
  }
  void number(std::string column, std::optional<double> value) {
    text(std::move(column), value ? fmt::format("{:.10g}", *value) : "");
  }
  void estimate(const std::string& column, const std::optional<Estimate>& value) {
    number(column, value ? std::optional(value->value) : std::nullopt);
    number(column + "_low", value ? value->low : std::nullopt);
    number(column + "_high", value ? value->high : std::nullopt);
  }

  void begin(const Variant& variant) {
    text("variant", variant.name);
    text("verdict", std::string(variant.difference        ? to_string(variant.difference->verdict)
                                : variant.failure.empty() ? "baseline"
                                                          : "failed"));
  }

  void end(const Variant& variant, const std::vector<TargetResult>& targets) {
    const Figures& figures = variant.figures;
    const std::optional<Difference>& difference = variant.difference;
    const auto if_sound = [&](double value) { return variant.failure.empty() ? std::optional(value) : std::nullopt; };
    const auto if_paired = [&](double Difference::*count) {
      return difference && difference->same_jobs ? std::optional(*difference.*count) : std::nullopt;
    };
    estimate("mean_wait_s", figures.mean_wait);
    estimate("change_s", difference && (difference->jobs > 0 || !difference->same_jobs)
                             ? std::optional(difference->change)
                             : std::nullopt);
    estimate("p95_wait_s", figures.p95_wait);
    estimate("mean_turnaround_s", figures.mean_turnaround);
    estimate("cpu_utilisation", figures.cpu_utilisation);
    estimate("gpu_utilisation", figures.gpu_utilisation);
    estimate("mean_power_w", figures.watts);
    for (std::size_t i = 0; i < targets.size(); ++i)
      estimate(targets[i].text, variant.failure.empty() ? figures.targets[i].figure : std::nullopt);
    number("jobs", if_sound(figures.jobs));
    number("jobs_not_run", if_sound(figures.not_run));
    number("dropped", if_paired(&Difference::dropped));
    number("cut_short", if_paired(&Difference::cut_short));
    number("starved", if_paired(&Difference::starved));
    text("demand", variant.demand);
    text("failure", variant.failure);
    rows_ += fmt::format("{}\n", fmt::join(row_, ","));
    row_.clear();
  }

  std::string whole() const { return fmt::format("{}\n{}", fmt::join(header_, ","), rows_); }

private:
  std::vector<std::string> header_, row_;
  std::string rows_;
};

}  // namespace

std::string result_csv(const Comparison& comparison) {
  Sheet sheet;
  for (const Variant* side : {&comparison.first, &comparison.second}) {
    sheet.begin(*side);
    sheet.end(*side, comparison.first.figures.targets);
  }
  return sheet.whole();
}

std::string result_csv(const Sweep& sweep) {
  Sheet sheet;
  const auto add = [&](const Variant& variant, const std::vector<std::string>& values) {
    sheet.begin(variant);
    for (std::size_t i = 0; i < sweep.keys.size(); ++i)
      sheet.text(sweep.keys[i] == "variant" ? "name" : sweep.keys[i], values[i]);
    sheet.end(variant, sweep.baseline.figures.targets);
  };
  add(sweep.baseline, std::vector<std::string>(sweep.keys.size()));
  for (const Sweep::Row& row : sweep.rows) add(row.variant, row.values);
  return sheet.whole();
}

std::string result_csv(const Plan& plan) {
  Sheet sheet;
  for (std::size_t i = 0; i < plan.options.size(); ++i) {
    const Option& option = plan.options[i];
    sheet.begin(option.variant);
    sheet.number("price", option.price);
    sheet.number("electricity", option.electricity);
    sheet.number("cost", option.cost);
    sheet.number("peak_power_w", option.peak_watts);
    sheet.number("meets", option.meets);
    sheet.number("on_frontier", option.on_frontier);
    sheet.number("chosen", plan.choice == i);
    sheet.end(option.variant, plan.options.front().variant.figures.targets);
  }
  return sheet.whole();
}

}  // namespace twinrack::study
