#include "app/gui/core/owners.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "model/base/text.hpp"

namespace twinrack::gui {

Owners::Owners(const History& history, ColourBy by, const Owners* earlier) : by_(by) {
  const auto owner = by == ColourBy::Account ? &Attempt::account
                     : by == ColourBy::User  ? &Attempt::user
                                             : &Attempt::partition;
  std::unordered_map<Symbol, double> cpu_time;
  for (const Attempt& job : history.attempts) {
    if (job.state == JobState::Rejected) continue;
    const bool ran = job.started() && job.end != never;
    cpu_time[job.*owner] += ran ? (job.end - job.start).value * static_cast<double>(job.tres.cpus) : 0;
  }
  const std::vector<Symbol> kept = earlier != nullptr ? earlier->named_ : std::vector<Symbol>();
  std::vector<std::pair<Symbol, double>> ranked(cpu_time.begin(), cpu_time.end());
  std::ranges::sort(ranked, {}, [&](const auto& entry) {
    return std::tuple(std::ranges::find(kept, entry.first), -entry.second, std::string_view(entry.first.str()));
  });
  // "1 other" would hide a name to save nothing.
  const auto named = std::ssize(ranked) == most_named + 1 ? most_named + 1 : most_named;
  for (const auto& [name, time] : ranked) {
    if (std::ssize(named_) == named) break;
    named_.push_back(name);
    labels_.push_back(name.empty() ? "(none)" : name.str());
  }
  if (ranked.size() > named_.size()) labels_.push_back(counted(std::ssize(ranked) - named, "other"));
  slots_.reserve(history.attempts.size());
  for (const Attempt& job : history.attempts) {
    const auto place = std::ranges::find(named_, job.*owner) - named_.begin();
    slots_.push_back(static_cast<std::uint8_t>(std::min<std::ptrdiff_t>(most_named, place)));
  }
}

Owners::Owners(const History& history, const ActualUse& use)
    : by_(ColourBy::Efficiency), labels_{"80 to 100%", "60 to 80%", "30 to 60%", "under 30%", "not known"} {
  constexpr std::array floors{0.8, 0.6, 0.3, 0.0};
  slots_.reserve(history.attempts.size());
  for (AttemptId id = 0; id < std::ssize(history.attempts); ++id) {
    const double used = use.efficiency(id).value_or(-1);
    slots_.push_back(
        static_cast<std::uint8_t>(std::ranges::count_if(floors, [&](double floor) { return used < floor; })));
  }
}

}  // namespace twinrack::gui
