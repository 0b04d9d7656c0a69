#include "model/workload/dependency.hpp"

#include <array>
#include <utility>

#include "model/base/text.hpp"
#include "model/workload/job_list.hpp"

namespace twinrack {
namespace {

using Kind = Dependency::Kind;

/// In the order of Kind. With no burst buffer to stage out, afterburstbuffer is met when the job ends.
constexpr auto kind_names = std::to_array<std::pair<std::string_view, Kind>>({{"after", Kind::After},
                                                                              {"afterany", Kind::AfterAny},
                                                                              {"afterok", Kind::AfterOk},
                                                                              {"afternotok", Kind::AfterNotOk},
                                                                              {"aftercorr", Kind::AfterCorr},
                                                                              {"afterburstbuffer", Kind::AfterAny}});

std::optional<Kind> kind_named(std::string_view word) {
  for (const auto& [name, kind] : kind_names) {
    if (equal_ignoring_case(word, name)) return kind;
  }
  return std::nullopt;
}

/// "12", "12+5" or "12_[1-3]".
bool add_target(std::string_view text, Kind kind, Dependency& dependency) {
  const std::size_t plus = text.find('+');
  Seconds delay;
  if (plus != std::string_view::npos) {
    const auto minutes = to_number<int>(text.substr(plus + 1));
    if (!minutes || *minutes <= 0) return false;
    delay = minute * *minutes;
  }
  const auto ids = parse_job_list(text.substr(0, plus));
  if (!ids || dependency.conditions.size() + ids->size() > largest_array) return false;
  for (const JobId id : *ids) dependency.conditions.push_back({kind, id, delay});
  return true;
}

bool add_clause(std::string_view clause, Dependency& dependency) {
  std::vector<std::string_view> parts = split_outside_brackets(clause, ":");
  // squeue and scontrol print a state after each: "afterok:12(unfulfilled)".
  for (std::string_view& part : parts) {
    if (part.ends_with(')')) part = part.substr(0, part.find('('));
  }
  if (parts.size() == 1) {
    if (!equal_ignoring_case(parts[0], "singleton")) return add_target(parts[0], Kind::AfterAny, dependency);
    dependency.conditions.push_back({Kind::Singleton});
    return true;
  }
  const auto kind = kind_named(parts[0]);
  if (!kind) return false;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    if (!add_target(parts[i], *kind, dependency)) return false;
  }
  return true;
}

}  // namespace

std::optional<Dependency> parse_dependency(std::string_view text) {
  Dependency dependency;
  if (text.empty() || text == "0") return dependency;
  // Slurm does not refuse a mix of the two separators: one "?" joins all the conditions.
  dependency.any_suffices = text.find('?') != std::string_view::npos;
  for (const std::string_view clause : split_outside_brackets(text, ",?")) {
    if (!add_clause(clause, dependency)) return std::nullopt;
  }
  return dependency;
}

std::string to_string(const Dependency& dependency) {
  std::string text;
  for (const auto& [kind, job, delay] : dependency.conditions) {
    if (!text.empty()) text += dependency.any_suffices ? '?' : ',';
    if (kind == Kind::Singleton) {
      text += "singleton";
      continue;
    }
    text += std::string(kind_names.at(static_cast<std::size_t>(kind)).first) + ':' + to_string(job);
    if (delay > Seconds{}) text += '+' + std::to_string(static_cast<int>(delay / minute));
  }
  return text;
}

}  // namespace twinrack
