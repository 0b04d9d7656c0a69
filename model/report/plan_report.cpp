#include <algorithm>

#include <fmt/format.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/report/study_parts.hpp"
#include "model/study/wording.hpp"

namespace twinrack::report {
namespace {

class PlanReporter {
public:
  PlanReporter(const study::Plan& plan, Options options)
      : plan_(plan),
        options_(std::move(options)),
        unchanged_(plan.options.at(0)),
        picked_(plan.options.at(plan.choice.value_or(plan.nearest.value_or(0)))) {
    if (options_.currency.empty()) options_.currency = plan.currency;
    options_.price_is_example = !options_.price && plan.example_prices;
    if (!options_.price) options_.price = plan.price_per_kwh;
    if (!options_.pue) options_.pue = plan.pue;
  }

  Report write() const {
    Report report = begin_study("plan", plan_.heading, unchanged_.variant.replicas);
    if (plan_.example_prices) report.caution = "The prices are examples, not quotes. ";
    report.figures = key_figures();
    report.sections = {choice_section(), frontier_section(), headroom_section()};
    std::vector<const study::Variant*> variants{&unchanged_.variant};
    if (&picked_ != &unchanged_) variants.push_back(&picked_.variant);
    end_study(report, plan_.heading, variants, options_);
    return report;
  }

private:
  std::string money(double amount) const { return study::money_text(amount, plan_.currency); }
  std::string picked_name() const { return plan_.choice ? "With the change" : "The nearest option"; }

  std::vector<KeyFigure> key_figures() const {
    std::vector<KeyFigure> figures{
        {plan_.choice ? "Price" : "Price of the nearest", money(picked_.price),
         plan_.budget ? "budget " + money(*plan_.budget) : ""},
        {"Mean wait", plain_time(picked_.variant.figures.mean_wait),
         &picked_ == &unchanged_ ? "" : plain_time(unchanged_.variant.figures.mean_wait) + " with no change"}};
    if (picked_.peak_watts) {
      figures.push_back({"Peak power", format_amount(*picked_.peak_watts, "W"),
                         plan_.power_cap_watts ? "cap " + format_amount(*plan_.power_cap_watts, "W") : ""});
    }
    if (const std::optional<double> growth = plan_.headroom.copes_at)
      figures.push_back({"Today's cluster copes at", fmt::format("{:.3g} ×", *growth), "today's " + plan_.growing});
    return figures;
  }

  Section choice_section() const {
    Section section{plan_.choice ? "The change" : "The nearest option"};
    if (!plan_.heading.bottleneck.empty())
      section.blocks.emplace_back(Paragraph{"With no change: " + plan_.heading.bottleneck});
    if (&picked_ != &unchanged_) {
      Table bill{{"Item", "Count", "Cost"}};
      for (const auto& [item, count, price] : picked_.purchase)
        bill.rows.push_back({{item, std::to_string(count), money(price)}});
      if (!picked_.policy.empty()) bill.rows.push_back({{"A change of policy: " + picked_.policy, "", money(0)}});
      if (picked_.electricity != 0)
        bill.rows.push_back(
            {{fmt::format("Its electricity for {:g} years", plan_.lifetime_years), "", money(picked_.electricity)}});
      bill.rows.push_back({{"In all", "", money(picked_.cost)}, Table::Tone::Strong});
      if (picked_.electricity != 0) {
        bill.note =
            "This electricity is the new hardware's, at today's load. Where it takes over work from other nodes, the "
            "whole cluster's bill rises by less.";
      }
      section.blocks.emplace_back(std::move(bill));
    }
    Table targets{
        {plan_.growth == 1 ? "Target" : fmt::format("Target, at {:.3g} × today's {}", plan_.growth, plan_.growing),
         "With no change"}};
    if (&picked_ != &unchanged_) targets.columns.push_back(picked_name());
    for (std::size_t i = 0; i < picked_.variant.figures.targets.size(); ++i) {
      const study::TargetResult& before = unchanged_.variant.figures.targets.at(i);
      targets.rows.push_back({{fmt::format("{}. {}", i + 1, before.text), target_cell(before),
                               target_cell(picked_.variant.figures.targets[i])}});
    }
    targets.note =
        target_key +
        std::string(plan_.choice ? " The choice was simulated again on fresh seeds, and this is that result." : "");
    section.blocks.emplace_back(std::move(targets));
    return section;
  }

  Section frontier_section() const {
    using enum XyChart::Style;
    const std::string cost =
        plan_.price_per_kwh ? fmt::format("Price and {:g} years of electricity", plan_.lifetime_years) : "Price";
    XyChart chart{{plan_.currency.empty() ? cost : cost + ", " + plan_.currency},
                  {"Mean wait, with the range of its difference from no change", Axis::Unit::Duration, false}};
    chart.series = {{"Other options", Ink::Faint, Dots},
                    {"Shortest wait for the money", Ink::Blue, Steps},
                    {plan_.choice ? "The choice" : "The nearest", Ink::Vermilion, Dots}};
    Table table{{"", "Option", "Price", "With electricity", "Mean wait"}, {}, 2};
    for (std::size_t i = 0; i < picked_.variant.figures.targets.size(); ++i)
      table.columns.push_back(fmt::format("Target {}", i + 1));
    std::vector<const study::Variant*> listed;
    for (const study::Option& option : plan_.options) {
      const study::Figures& figures = option.variant.figures;
      const bool is_listed = option.on_frontier || &option == &picked_ || &option == &unchanged_;
      const std::string number = is_listed ? std::to_string(table.rows.size() + 1) : "";
      if (is_listed || !option.variant.failure.empty()) listed.push_back(&option.variant);
      if (figures.mean_wait) {
        const XyChart::Point point{
            option.cost, is_listed ? paired_wait(option.variant) : study::Estimate{figures.mean_wait->value}, number,
            fmt::format("{}: {}, {}", option.variant.name, money(option.cost), time_cell(figures.mean_wait))};
        chart.series[option.on_frontier ? 1 : 0].points.push_back(point);
        if (&option == &picked_) chart.series[2].points.push_back(point);
      }
      if (!is_listed) continue;
      Table::Row& row = table.rows.emplace_back(Table::Row{
          {number, option.variant.name, money(option.price), money(option.cost), plain_time(figures.mean_wait)},
          &option == &picked_ ? Table::Tone::Strong : Table::Tone::Plain});
      for (const study::TargetResult& target : figures.targets) row.cells.push_back(short_target_cell(target));
    }
    if (!plan_.price_per_kwh) {
      constexpr int with_electricity = 3;
      table.columns.erase(table.columns.begin() + with_electricity);
      for (Table::Row& row : table.rows) row.cells.erase(row.cells.begin() + with_electricity);
    }
    std::erase_if(chart.series, [](const XyChart::Series& series) { return series.points.empty(); });
    table.note = fmt::format("Of {} tried, those that none beats for the same money. {}",
                             counted(std::ssize(plan_.options), "option"), target_key);
    Section section{"Cost against wait", {Chart{"What does more money buy?", std::move(chart)}, std::move(table)}};
    add_caveats(section, listed, options_);
    return section;
  }

  Section headroom_section() const {
    Section section{"How much growth today's cluster can take", {Paragraph{plan_.headroom.sentence}}};
    for (std::size_t i = 0; i < picked_.variant.figures.targets.size() && plan_.headroom.points.size() > 1; ++i) {
      const study::TargetResult& target = picked_.variant.figures.targets[i];
      XyChart chart{{.label = fmt::format("Times today's {}", plan_.growing), .from_zero = false},
                    axis_of(target),
                    {{}},
                    Goal{target.goal, "target"}};
      for (const study::Headroom::Point& point : plan_.headroom.points) {
        if (i >= point.figures.targets.size()) continue;
        const study::TargetResult& own = point.figures.targets[i];
        if (own.figure)
          chart.series[0].points.push_back(
              {point.growth, *own.figure, "", fmt::format("{:.3g} ×: {}", point.growth, target_cell(own))});
      }
      section.blocks.emplace_back(Chart{fmt::format("Target {}: {}", i + 1, target.text), std::move(chart)});
    }
    return section;
  }

  const study::Plan& plan_;
  Options options_;
  const study::Option& unchanged_;
  const study::Option& picked_;  ///< The choice, or else the nearest.
};

}  // namespace

Report report_of(const study::Plan& plan, const Options& options) { return PlanReporter(plan, options).write(); }

}  // namespace twinrack::report
