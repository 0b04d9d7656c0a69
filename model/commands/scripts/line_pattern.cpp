#include "model/commands/scripts/line_pattern.hpp"

#include <array>

#include <fmt/format.h>
#include <re2/re2.h>

namespace twinrack {
namespace {

constexpr std::size_t longest_pattern = 1'000;
/// So many of the automaton's steps take as long as making a byte of text.
constexpr std::size_t steps_per_effort = 16;

/// In a basic expression, a backslash gives these signs the meaning that they otherwise have without it.
std::string as_extended(std::string_view pattern, bool is_extended) {
  const auto is_swapped = [&](char sign) {
    return !is_extended && std::string_view("(){}|+?").find(sign) != std::string_view::npos;
  };
  std::string extended;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const bool is_escaped = pattern[at] == '\\' && at + 1 < pattern.size();
    const char sign = pattern[is_escaped ? ++at : at];
    if (is_escaped != (is_swapped(sign) || (at == 0 && sign == '*'))) extended += '\\';
    extended += is_escaped && (sign == '<' || sign == '>') ? 'b' : sign;
  }
  return extended;
}

}  // namespace

LinePattern::LinePattern(std::string_view pattern, bool is_extended, bool ignores_case, const FilterHost& host)
    : host_(host) {
  if (pattern.size() > longest_pattern) throw CommandError("Regular expression too big");
  RE2::Options options(RE2::Latin1);
  options.set_log_errors(false);
  options.set_longest_match(true);
  options.set_case_sensitive(!ignores_case);
  options.set_max_mem(1 << 20);
  compiled_ = std::make_unique<RE2>(as_extended(pattern, is_extended), options);
  host.spend(compiled_->ok() ? compiled_->ProgramSize() * std::size_t{64} : options.max_mem());
  if (!compiled_->ok()) throw CommandError(fmt::format("invalid regular expression: {}", compiled_->error()));
}

LinePattern::~LinePattern() = default;

bool LinePattern::occurs_in(std::string_view line) const {
  host_.spend(line.size() * compiled_->ProgramSize() / steps_per_effort);
  return RE2::PartialMatch(line, *compiled_);
}

std::string LinePattern::replaced_in(std::string_view line, std::string_view replacement, bool everywhere) const {
  std::array<re2::StringPiece, 10> groups;
  std::string text;
  std::size_t from = 0;
  for (bool goes_on = true; goes_on;) {
    host_.spend((line.size() - from) * compiled_->ProgramSize() / steps_per_effort + replacement.size());
    if (!compiled_->Match(line, from, line.size(), RE2::UNANCHORED, groups.data(), groups.size())) break;
    const auto begin = static_cast<std::size_t>(groups[0].data() - line.data());
    text += line.substr(from, begin - from);
    for (std::size_t at = 0; at < replacement.size(); ++at) {
      const bool is_escaped = replacement[at] == '\\' && at + 1 < replacement.size();
      const char sign = replacement[is_escaped ? ++at : at];
      const bool names_group = is_escaped ? sign >= '0' && sign <= '9' : sign == '&';
      const std::string_view part =
          names_group ? std::string_view(groups.at(is_escaped ? sign - '0' : 0)) : replacement.substr(at, 1);
      host_.spend(part.size());
      text += part;
    }
    from = begin + groups[0].size();
    goes_on = everywhere && !groups[0].empty() && from < line.size();
  }
  return text.append(line.substr(from));
}

}  // namespace twinrack
