#include "model/formats/platform/reading.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace twinrack {

void Unmodelled::add(std::string_view subject, std::string_view item, std::string_view instead) {
  constexpr std::size_t most_items = 6;
  const auto [entry, is_new] = index_.try_emplace({std::string(subject), std::string(instead)}, lines_.size());
  if (is_new) lines_.push_back({std::string(subject), std::string(instead)});
  Line& line = lines_[entry->second];
  if (item.empty() || std::ranges::find(line.items, item) != line.items.end()) return;
  if (line.items.size() < most_items) {
    line.items.emplace_back(item);
  } else {
    line.has_more = true;
  }
}

void Unmodelled::report(std::vector<std::string>& notes) const {
  for (const Line& line : lines_) {
    notes.push_back(fmt::format("not modelled: {}{}{}{} ({})", line.subject,
                                line.subject.empty() || line.items.empty() ? "" : " ", fmt::join(line.items, ", "),
                                line.has_more ? " and others" : "", line.instead));
  }
}

std::string_view without_choices(std::string_view message) { return message.substr(0, message.find("; choose from")); }

void Reading::complain(const Field& field, std::string_view fault, std::string_view instead) {
  const bool from_option = field.where().line == 0;
  constexpr std::size_t most_faults = 200;
  if (!slurm_defaults || from_option || faults.size() == most_faults) field.fail(fault);
  if (!faults.emplace(fault).second) return;
  notes.push_back(located(field.where(), fmt::format("{} ({})", without_choices(fault), instead)));
}

}  // namespace twinrack
