#include "app/gui/owners.hpp"

#include <algorithm>
#include <unordered_map>

#include "model/base/text.hpp"

namespace twinrack::gui {

Owners::Owners(const History& history, ColourBy by) : by_(by) {
  std::unordered_map<Symbol, double> cpu_time;
  for (const Attempt& job : history.attempts) {
    if (job.state == JobState::Rejected) continue;
    const bool ran = job.started() && job.end != never;
    cpu_time[owner_of(job)] += ran ? (job.end - job.start).value * static_cast<double>(job.tres.cpus) : 0;
  }
  std::vector<std::pair<Symbol, double>> ranked(cpu_time.begin(), cpu_time.end());
  std::ranges::sort(ranked, [](const auto& a, const auto& b) {
    return a.second != b.second ? a.second > b.second : a.first.str() < b.first.str();
  });
  // "1 other" would hide a name to save nothing.
  const auto named = std::ssize(ranked) == most_named + 1 ? most_named + 1 : most_named;
  for (const auto& [owner, time] : ranked) {
    if (std::ssize(named_) == named) break;
    named_.push_back(owner);
    labels_.push_back(owner.empty() ? "(none)" : owner.str());
  }
  if (ranked.size() > named_.size()) labels_.push_back(counted(std::ssize(ranked) - named, "other"));
}

int Owners::slot_of(const Attempt& attempt) const {
  return std::min(most_named, static_cast<int>(std::ranges::find(named_, owner_of(attempt)) - named_.begin()));
}

ColourBy natural_colouring(const History& history) {
  const Attempt* first = nullptr;
  for (const Attempt& job : history.attempts) {
    if (job.state == JobState::Rejected) continue;
    if (first == nullptr) first = &job;
    if (job.account != first->account) return ColourBy::Account;
  }
  return ColourBy::User;
}

}  // namespace twinrack::gui
