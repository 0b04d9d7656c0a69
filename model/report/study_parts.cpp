#include "model/report/study_parts.hpp"

#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "model/analysis/wording.hpp"
#include "model/base/input_error.hpp"
#include "model/base/text.hpp"
#include "model/report/anonymise.hpp"
#include "model/study/wording.hpp"

namespace twinrack::report {

Report begin_study(std::string kind, const study::Heading& heading, int replicas) {
  const std::size_t end = std::min(heading.answer.find(". "), heading.answer.size());
  return {.kind = std::move(kind),
          .title = heading.title,
          .subtitle =
              fmt::format("{} of each variant · ranges are 95% confidence intervals", counted(replicas, "simulation")),
          .headline = heading.answer.substr(0, end + 1),
          .answer = heading.answer.substr(std::min(end + 2, heading.answer.size()))};
}

void end_study(Report& report, const study::Heading& heading, std::span<const study::Variant* const> variants,
               const Options& options) {
  std::vector<PowerDraw> draws;
  for (const study::Variant* const variant : variants) {
    const std::optional<study::Estimate>& watts = variant->figures.watts;
    draws.push_back({variant->name, watts ? std::optional(watts->value) : std::nullopt});
  }
  report.sections.push_back(energy_section(draws, true, options));
  std::vector<std::string> assumptions = heading.assumptions;
  // The match with the log has a section of its own.
  std::erase_if(assumptions, [](const std::string& text) { return text.starts_with("The baseline against its log"); });
  assumptions.push_back(fmt::format("Demand: {}.", heading.demand));
  report.sections.push_back(assumptions_section(std::move(assumptions), heading.notes, options));
  try {
    add_validation(report, heading.validation.empty() ? Json() : Json::parse(heading.validation),
                   "The baseline is not a plain replay of a log with recorded starts, so there is nothing to check its "
                   "waits against.");
  } catch (const Json::exception&) {
    throw InputError({}, "the `validation` of this result is damaged; run the study again");
  }
  if (options.anonymise) anonymise(report, heading.users, heading.accounts);
}

std::string plain_time(const std::optional<study::Estimate>& time, bool is_change) {
  if (!time) return absent;
  const char* const sign = time->value <= -0.5 ? "−" : is_change && time->value >= 0.5 ? "+" : "";
  return sign + rough_time(time->value);
}

std::string time_cell(const std::optional<study::Estimate>& time, bool is_change) {
  std::string value = plain_time(time, is_change);
  if (!time || !time->low || !time->high) return value;
  return fmt::format("{} ({} to {})", value, plain_time({{*time->low}}, is_change),
                     plain_time({{*time->high}}, is_change));
}

std::string share_cell(const std::optional<study::Estimate>& share) { return share ? percent(share->value) : absent; }

std::string target_cell(const study::TargetResult& target) {
  std::string text = target.is_share || !target.figure ? study::figure_text(target) : time_cell(target.figure);
  if (target.figure)
    text.insert(std::min(text.find(" ("), text.size()), !target.certain ? " ?" : target.met ? " ✓" : " ✗");
  return text;
}

std::string short_target_cell(study::TargetResult target) {
  if (target.figure) target.figure = study::Estimate{target.figure->value};
  return target_cell(target);
}

study::Estimate paired_wait(const study::Variant& variant) {
  const double wait = variant.figures.mean_wait->value;
  if (!variant.difference || !variant.difference->change.low) return {wait};
  const auto& [change, low, high] = variant.difference->change;
  return study::Estimate{wait, wait + *low - change, wait + *high - change}.within(0, never.value);
}

Ink ink_of(study::Verdict verdict) {
  return verdict == study::Verdict::Better ? Ink::Blue : verdict == study::Verdict::Worse ? Ink::Vermilion : Ink::Muted;
}

Axis axis_of(const study::TargetResult& target) {
  if (!target.is_share) return {"Mean time", Axis::Unit::Duration};
  return {"Jobs in time", Axis::Unit::Share, false, 1};
}

void add_caveats(Section& section, std::span<const study::Variant* const> variants, const Options& options) {
  constexpr std::size_t most_caveats = 12;
  List list;
  for (const study::Variant* const variant : variants) {
    // A message quotes files and settings.
    if (!variant->failure.empty())
      list.items.push_back(variant->name + " failed" + (options.anonymise ? "." : ": " + variant->failure));
    if (variant->difference && (variant->difference->harms_jobs || !variant->difference->same_jobs))
      list.items.push_back(variant->name + ". " + variant->difference->sentence);
  }
  if (list.items.empty()) return;
  if (const std::size_t count = list.items.size(); count > most_caveats) {
    list.items.resize(most_caveats);
    list.items.push_back(fmt::format("And {} more.", count - most_caveats));
  }
  section.blocks.emplace_back(Paragraph{"Mind:"});
  section.blocks.emplace_back(std::move(list));
}

}  // namespace twinrack::report
