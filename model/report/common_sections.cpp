#include "model/report/common_sections.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "model/analysis/wording.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/study/wording.hpp"

namespace twinrack::report {
namespace {

/// Round figures, not those of any site.
constexpr double example_price = 0.25;
constexpr double example_grams_of_co2 = 250;

/// To three digits, or to the hundredth where it is small: a year's bill is not known to the euro.
std::string rough_money(double amount, const std::string& currency) {
  if (amount != 0 && std::abs(amount) < 10) return fmt::format("{:.2f} {}", amount, currency);
  const double step = std::pow(10, std::max(0.0, std::floor(std::log10(std::abs(amount))) - 2));
  return study::money_text(std::round(amount / step) * step, currency);
}

std::string mass_text(double grams) {
  return grams >= 1e6 ? fmt::format("{} t", count_text(std::round(grams / 1e5) / 10)) : format_amount(grams, "g");
}

Table agreement_table(const Json& validation) {
  const auto cell = [](const Json& number, auto format) {
    return number.is_number() ? format(number.get<double>()) : std::string(absent);
  };
  const auto error = [](double share) { return fmt::format("{:+.0f}%", share * 100); };
  Table table{{"", "Simulated", "In the log", "Error"}};
  for (const auto& [name, key] : {std::pair{"Mean wait", "mean_wait"},
                                  {"Median wait", "median_wait"},
                                  {"95th percentile of the wait", "p95_wait"}}) {
    const std::string figure = std::string(key) + "_s";
    table.rows.push_back({{name, cell(validation.at("simulated").at(figure), rough_time),
                           cell(validation.at("recorded").at(figure), rough_time),
                           cell(validation.at("relative_error").at(key), error)}});
  }
  for (const auto& [name, key] :
       {std::pair{"CPUs allocated", "cpu_utilisation"}, {"GPUs allocated", "gpu_utilisation"}}) {
    if (const Json& simulated = validation.at("simulated").at(key); simulated.is_number())
      table.rows.push_back({{name, cell(simulated, percent), cell(validation.at("recorded").at(key), percent)}});
  }
  table.note = fmt::format("Over {}; {} more could not be compared.", counted(validation.at("jobs_compared"), "job"),
                           count_text(validation.at("jobs_not_compared")));
  return table;
}

}  // namespace

std::string count_text(double count) {
  return count >= 100 || count == std::round(count) ? fmt::to_string(fmt::group_digits(std::llround(count)))
                                                    : fmt::format("{:.1f}", count);
}

Section energy_section(const std::vector<PowerDraw>& draws, bool compared, const Options& options) {
  Section section{"Energy, cost and CO₂"};
  if (std::ranges::none_of(draws, [](const PowerDraw& draw) { return draw.watts.has_value(); })) {
    section.blocks.emplace_back(Paragraph{"The platform does not give every node's power, so energy is not known."});
    return section;
  }
  const std::string currency = options.currency.empty() ? "EUR" : options.currency;
  const double price = options.price.value_or(example_price);
  const double grams = options.grams_of_co2.value_or(example_grams_of_co2);
  const double pue = options.pue.value_or(1);
  const auto kwh_of = [&](const PowerDraw& draw) { return *draw.watts * pue * (draw.during / hour) / 1'000; };
  compared = compared && draws.front().watts;
  Table table{{compared ? "For a year at this load" : "", "Mean power", "Energy", "Electricity", "CO₂"}};
  if (compared) table.columns.emplace_back("Extra cost");
  for (const PowerDraw& draw : draws) {
    std::vector<std::string>& cells = table.rows.emplace_back(Table::Row{{draw.name, absent}}).cells;
    if (!draw.watts) continue;
    const double kwh = kwh_of(draw);
    cells = {draw.name, format_amount(*draw.watts * pue, "W"), format_amount(kwh * 1'000, "Wh"),
             rough_money(kwh * price, currency), mass_text(kwh * grams)};
    if (!compared || &draw == draws.data()) continue;
    const double extra = (kwh - kwh_of(draws.front())) * price;
    cells.push_back((extra > 0 ? "+" : "") + rough_money(extra, currency));
  }
  const auto mark = [](bool is_example) { return is_example ? " (an example)" : ""; };
  table.note =
      fmt::format("At {:g} {} a kWh{} and {:g} g of CO₂ a kWh{}. This is the compute nodes' power, busy or idle, {}.",
                  price, currency, mark(!options.price || options.price_is_example), grams, mark(!options.grams_of_co2),
                  pue == 1 ? "without cooling, network or storage" : fmt::format("times a PUE of {:g}", pue));
  section.blocks.emplace_back(std::move(table));
  return section;
}

Section assumptions_section(std::vector<std::string> assumptions, const std::vector<std::string>& notes,
                            const Options& options) {
  constexpr std::size_t most_notes = 20;
  const std::size_t shown = options.anonymise ? 0 : std::min(notes.size(), most_notes);
  Section section{"Assumptions", {List{std::move(assumptions)}}};
  if (shown > 0) {
    section.blocks.emplace_back(Paragraph{"How the input was understood:"});
    section.blocks.emplace_back(List{{notes.begin(), notes.begin() + static_cast<std::ptrdiff_t>(shown)}});
  }
  if (shown < notes.size()) {
    section.blocks.emplace_back(Paragraph{fmt::format("Not shown: {} on how the input was understood.",
                                                      counted(static_cast<long long>(notes.size() - shown), "note"))});
  }
  return section;
}

void add_validation(Report& report, const Json& validation, const std::string& why_not) {
  const std::string title = "How well the simulation matched the log";
  if (validation.is_null()) {
    report.caution += "These figures were not checked against a log of real jobs.";
    report.sections.push_back({title, {Paragraph{why_not}}});
    return;
  }
  const std::string verdict = validation.at("verdict");
  report.caution += verdict;
  Section& section = report.sections.emplace_back(Section{title, {Paragraph{verdict}}});
  if (validation.at("jobs_compared") > 0) section.blocks.emplace_back(agreement_table(validation));
}

}  // namespace twinrack::report
