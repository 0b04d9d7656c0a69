#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <regex.h>

#include "model/commands/scripts/syntax.hpp"

/// The commands that turn text into text, at the prompt and in a job's pipes.
namespace twinrack {

inline constexpr std::string_view filter_names = "head tail wc grep sort uniq cut awk";

struct Filtered {
  std::string text;
  int status = 0;
};
/// Gives the named files, or with none, the input.
using ReadText = std::function<std::string(const Words& names)>;

/// `sort` is also a kernel, which takes neither a pipe nor a file.
bool is_filter(const Words& words, const Statement& statement);
/// Throws CommandError.
Filtered run_filter(const Words& words, const ReadText& read);

/// Options by their letters, each followed by ":" if it takes a value.
Arguments file_arguments(const Words& words, std::string_view letters);
std::vector<std::string> lines_with_ends(std::string_view text);

class LinePattern {
public:
  LinePattern(const std::string& pattern, int flags) {
    if (regcomp(&compiled_, pattern.c_str(), flags | REG_NEWLINE) != 0)
      throw CommandError(pattern + ": invalid regular expression");
  }
  LinePattern(const LinePattern&) = delete;
  LinePattern& operator=(const LinePattern&) = delete;
  ~LinePattern() { regfree(&compiled_); }

  std::optional<regmatch_t> find(const std::string& line, std::size_t from = 0) const {
    regmatch_t match{};
    return regexec(&compiled_, line.c_str() + from, 1, &match, from > 0 ? REG_NOTBOL : 0) == 0 ? std::optional(match)
                                                                                               : std::nullopt;
  }

private:
  regex_t compiled_{};
};

}  // namespace twinrack
