#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/calendar.hpp"
#include "model/cluster/cluster.hpp"

/// What all of Slurm's commands share: who runs them, and how their words are read.
namespace twinrack {

struct CommandContext {
  const Cluster& cluster;
  Calendar calendar;
  Seconds now;
  Symbol user;
};

/// A command that is refused. The message is what it would print, without its own name in front.
class CommandError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

using Words = std::vector<std::string>;

/// Where an unquoted "#" starts a comment: a shell only sees one at the start of a word.
enum class Comments : std::uint8_t { AtWordStart, Anywhere };

/// The inverse of splitting: in quotes, if a shell would make anything else of it.
std::string shell_word(std::string_view word);
/// A line from which a shell, or split_words, takes exactly these words.
std::string quoted_line(std::span<const std::string> words);

/// Splits at spaces, with a shell's quotes and backslashes. Nothing is expanded, and "&", "|" and ";" are letters.
Words split_words(std::string_view line, Comments comments = Comments::AtWordStart);

enum class Takes : std::uint8_t { Nothing, Value, OptionalValue };

struct OptionSpec {
  std::string_view name;  ///< Empty if it has only a letter.
  char letter = 0;
  Takes takes = Takes::Value;
};

struct GivenOption {
  OptionSpec spec;
  std::optional<std::string> value;
};

struct Arguments {
  std::vector<GivenOption> options;
  Words operands;

  /// The last value of an option, by its long name; empty for one that takes none.
  std::optional<std::string> last(std::string_view name) const;
};

/// sbatch leaves all that follows its script's name to the script; scancel takes options anywhere.
enum class Operands : std::uint8_t { EndOptions, MixWithOptions };

/// Reads words as getopt_long does, with its messages. getopt_long itself keeps global state and prints its errors.
Arguments parse_arguments(std::span<const std::string> words, std::span<const OptionSpec> known, Operands operands);

}  // namespace twinrack
