#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "model/commands/scripts/syntax.hpp"

/// The commands that turn text into text, at the prompt and in a job's pipes.
namespace twinrack {

inline constexpr std::string_view filter_names = "head tail wc grep sort uniq cut awk sed";

struct Filtered {
  std::string text;
  int status = 0;
  std::string file;  ///< That `text` is to replace, as for `sed -i`.
};
struct FilterHost {
  /// Gives the named files, or with none, the input.
  std::function<std::string(const Words& names)> read;
  /// Is told of effort before it is made, and may throw.
  std::function<void(std::size_t effort)> spend;
};

/// `sort` is also a kernel, which takes neither a pipe nor a file.
bool is_filter(const Words& words, const Statement& statement);
/// Throws CommandError.
Filtered run_filter(const Words& words, const FilterHost& host);

/// Options by their letters, each followed by ":" if it takes a value.
Arguments file_arguments(const Words& words, std::string_view letters);
}  // namespace twinrack
