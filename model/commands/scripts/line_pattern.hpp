#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "model/commands/scripts/filters.hpp"

namespace re2 {
class RE2;
}

namespace twinrack {

/// A regular expression of grep or sed, without back-references. It is RE2's: the C library's can overflow the stack or
/// take for ever.
class LinePattern {
public:
  /// Throws CommandError.
  LinePattern(std::string_view pattern, bool is_extended, bool ignores_case, const FilterHost& host);
  ~LinePattern();

  bool occurs_in(std::string_view line) const;
  /// In `replacement`, "&" is the match and "\1" its first group.
  std::string replaced_in(std::string_view line, std::string_view replacement, bool everywhere) const;

private:
  std::unique_ptr<re2::RE2> compiled_;
  const FilterHost& host_;
};

}  // namespace twinrack
