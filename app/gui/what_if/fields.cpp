#include "app/gui/what_if/field_list.hpp"

namespace twinrack::gui {
namespace {

void add_load_fields(FieldList& list, const Run& run, const SceneDemand& demand) {
  list.begin("Load");
  list.number("workload.growth", "Demand", run.demand.growth,
              {.unit = " ×", .least = 0.1, .most = 20, .step = 0.1, .decimals = 2});
  if (run.cluster.capacity().gpus > 0 && run.demand.class_growth.empty())
    list.number("workload.growth_of.gpu", "GPU demand", 1,
                {.unit = " ×", .least = 0.1, .most = 20, .step = 0.1, .decimals = 2});
  list.choice("workload.feedback", "Users await results", run.demand.users_wait ? 1 : 0, {"no", "yes"});
  if (demand.load)
    list.number("workload.load", "Offered load", *demand.load,
                {.least = 0.05, .most = 10, .step = 0.05, .decimals = 2});
  list.number("seed", "Seed", static_cast<double>(run.seed), {});
}

}  // namespace

std::string WhatIfField::number_text(double number) const {
  std::string text = fmt::format("{:.{}f}", number, decimals);
  while (decimals > 0 && text.find('.') != std::string::npos && (text.back() == '0' || text.back() == '.'))
    text.pop_back();
  return text;
}

std::string WhatIfField::describe(const std::string& value) const {
  const auto words = [&](const std::string& text) {
    return !none.empty() && text == number_text(least) ? none : text + unit;
  };
  const bool names_section = section == "New nodes" || section == "Network" || section == "Storage";
  const std::string whose = !subject.empty() ? subject : names_section ? section : "";
  return fmt::format("{}{}{} {} → {}", whose, whose.empty() ? "" : ": ", label, words(original), words(value));
}

std::vector<WhatIfField> what_if_fields(const Run& baseline, const SceneDemand& demand) {
  FieldList list;
  // Lists of nodes are set first, so that they follow a group that then grows or shrinks.
  add_partition_fields(list, baseline.cluster);
  add_hardware_fields(list, baseline);
  add_policy_fields(list, baseline);
  add_load_fields(list, baseline, demand);
  return std::move(list.fields);
}

std::string section_hint(std::string_view section, const Run& baseline, const SceneDemand& demand) {
  if ((section == "Nodes" || section == "Network" || section == "Storage") && baseline.history.programs.empty())
    return "These jobs have fixed runtimes, so speeds change nothing.";
  if (section == "New nodes") return "They copy a group that is there, but for what you change.";
  if (section == "Limits" && demand.has_accounts)
    return "A QOS that the scene's accounts files define keeps the limits it has there.";
  if (section == "Priority" && baseline.policy != Policy::Slurm) return "Only the slurm policy has priorities.";
  if (section == "Load") return "Demand grows by repeating users' own weeks. Another load or seed gives other jobs.";
  return "";
}

}  // namespace twinrack::gui
