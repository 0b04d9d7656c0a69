#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/commands/command_line.hpp"

/// The part of a shell's grammar that job scripts and beginners use.
namespace twinrack {

struct Redirection {
  enum class Kind : std::uint8_t { Write, Append, Duplicate, Read, HereDocument };
  Kind kind = Kind::Write;
  int stream = 1;
  std::string word;      ///< Not yet expanded; for a here-document, its text.
  bool expands = false;  ///< For a here-document.
};

struct Statement {
  enum class Kind : std::uint8_t { Command, For, If };
  /// How it follows the one before: after ";", "&&", "||" or "|".
  enum class Joint : std::uint8_t { Always, IfOk, IfFailed, Pipe };

  Kind kind = Kind::Command;
  Joint joint = Joint::Always;
  int line = 1;
  Words words;  ///< With their quotes. For a loop, its variable and then its values.
  std::vector<Redirection> redirections;
  bool in_background = false;
  std::vector<Statement> condition, body, otherwise;
};

/// Nothing if a quote, a loop or a here-document is still open. `awaited` is then text without which no further line
/// can close it. Throws CommandError.
std::optional<std::vector<Statement>> parse_statements(std::string_view text, std::string* awaited = nullptr);

/// Whether a quote, "$(", "${" or a backquote opens at `at`.
bool opens_at(std::string_view text, std::size_t at, bool in_double_quotes = false);
/// Where the quote, "$(", "${" or backquote that opens at `open` closes; npos if it does not.
std::size_t closing_of(std::string_view text, std::size_t open);

}  // namespace twinrack
