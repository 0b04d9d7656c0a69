#include "app/gui/core/figures.hpp"

#include <cmath>

#include <fmt/core.h>

#include "app/gui/core/descriptions.hpp"
#include "model/analysis/wording.hpp"
#include "model/base/quantity_text.hpp"

namespace twinrack::gui {

std::vector<Figure> figures_of(const RunData& data) {
  const Summary& summary = data.summary;
  std::vector<Figure> figures;
  const auto add = [&](const char* name, std::optional<double> value, auto text_of) -> Figure& {
    return figures.emplace_back(Figure{name, value, value ? text_of(*value) : "–"});
  };
  const auto wait = [&](const char* name, Seconds Statistics::*which) -> Figure& {
    return add(name, summary.wait ? std::optional(((*summary.wait).*which).value) : std::nullopt,
               [](double seconds) { return format_duration({seconds}); });
  };
  const auto share = [&](const char* name, std::optional<double> part) -> Figure& {
    add(name, part, percent).is_share = true;
    return figures.back();
  };
  const auto count = [&](const char* name, std::int64_t jobs) -> Figure& {
    return figures.emplace_back(Figure{name, static_cast<double>(jobs), grouped(jobs)});
  };
  wait("Mean wait", &Statistics::mean).is_headline = true;
  wait("Median wait", &Statistics::median);
  wait("95% within", &Statistics::p95).is_headline = true;
  share("CPUs held", summary.cpu_utilisation).is_headline = true;
  share("Memory held", summary.memory_utilisation);
  share("GPUs held", summary.gpu_utilisation).is_headline = true;
  share("Held cores used", summary.cpu_efficiency);
  share("Contention", summary.contention);
  add("Energy", summary.energy ? std::optional(summary.energy->value / hour.value) : std::nullopt,
      [](double watt_hours) { return format_amount(watt_hours, "Wh"); })
      .is_headline = true;
  count("Jobs", summary.jobs_simulated);
  count("Completed", summary.jobs_in(JobState::Completed));
  count("Never started", summary.jobs_in(JobState::Rejected) + summary.jobs_in(JobState::Pending)).is_headline = true;
  return figures;
}

std::string change_text(const Figure& before, const Figure& after) {
  if (!before.value || !after.value) return "";
  if (before.text == after.text) return "same";
  const double difference = *after.value - *before.value;
  const char* const sign = difference > 0 ? "+" : "−";
  if (before.is_share) return fmt::format("{}{:.1f} pt", sign, 100 * std::abs(difference));
  if (*before.value == 0) return sign + after.text;
  const double part = 100 * std::abs(difference / *before.value);
  if (part < 0.05) return fmt::format("{}<0.1%", sign);
  return fmt::format("{}{:.{}f}%", sign, part, part < 10 ? 1 : 0);
}

}  // namespace twinrack::gui
