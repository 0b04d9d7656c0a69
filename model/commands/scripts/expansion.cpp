// What a shell does to a word before a command sees it.
#include <cctype>
#include <utility>

#include <boost/scope_exit.hpp>
#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/scripts/interpreter.hpp"

namespace twinrack {
namespace {

/// "n{1..3}" as n1, n2 and n3.
Words with_range_spelt_out(const std::string& word) {
  constexpr int longest_range = 100'000;
  const std::size_t open = word.find('{');
  const std::size_t dots = word.find("..", open);
  const std::size_t close = word.find('}', dots);
  if (close == std::string::npos || word.find_first_of("'\"$\\") < open) return {word};
  const auto first = to_number<int>(std::string_view(word).substr(open + 1, dots - open - 1));
  const auto last = to_number<int>(std::string_view(word).substr(dots + 2, close - dots - 2));
  if (!first || !last) return {word};
  const long long count = std::llabs(static_cast<long long>(*last) - *first) + 1;
  if (count > longest_range || word.size() > 200) throw CommandError(fmt::format("{}: the range is too long", word));
  Words words;
  for (int i = 0; i < count; ++i)
    words.push_back(
        fmt::format("{}{}{}", word.substr(0, open), *first + (*last < *first ? -i : i), word.substr(close + 1)));
  return words;
}

}  // namespace

struct Interpreter::Fields {
  bool splits = true;
  Words words;
  bool is_open = false, has_wildcard = false;

  void add(std::string_view text) {
    if (!std::exchange(is_open, true)) words.emplace_back();
    words.back().append(text);
  }
  void add_unquoted(std::string_view text) {
    for (const char& letter : text) {
      if (splits && std::isspace(static_cast<unsigned char>(letter)) != 0) {
        is_open = false;
      } else {
        add({&letter, 1});
      }
    }
  }
};

Words Interpreter::expand(std::span<const std::string> words) {
  Words expanded;
  for (const std::string& written : words) {
    for (const std::string& word : with_range_spelt_out(written)) {
      Fields fields;
      expand_into(word, false, fields);
      for (std::string& field : fields.words) {
        const Words files = fields.has_wildcard ? matching_files(field) : Words();
        spend((files.size() + 1) * sizeof(std::string));
        expanded.insert(expanded.end(), files.begin(), files.end());
        if (files.empty()) expanded.push_back(std::move(field));
      }
    }
  }
  return expanded;
}

std::string Interpreter::expand_whole(std::string_view word) {
  Fields fields{.splits = false};
  fields.add("");
  expand_into(word, false, fields);
  return std::move(fields.words.front());
}

std::string Interpreter::expand_text(std::string_view text) {
  Fields fields;
  fields.add("");
  expand_into(text, true, fields);
  return std::move(fields.words.front());
}

void Interpreter::expand_into(std::string_view text, bool quoted, Fields& fields) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    const char next = at + 1 < text.size() ? text[at + 1] : '\0';
    if (letter == '\\' && next != '\0' && (!quoted || std::string_view("$`\"\\\n").find(next) != std::string::npos)) {
      if (text[++at] != '\n') fields.add(text.substr(at, 1));
    } else if (letter == '$' || letter == '`') {
      const std::string value = substitute(text, at);
      spend(value.size());
      quoted ? fields.add(value) : fields.add_unquoted(value);
    } else if (!quoted && (letter == '"' || letter == '\'')) {
      const std::size_t close = std::min(closing_of(text, at), text.size());
      const std::string_view inside = text.substr(at + 1, close - at - 1);
      fields.add(letter == '\'' ? inside : "");
      if (letter == '"') expand_into(inside, true, fields);
      at = close;
    } else if (!quoted && at == 0 && letter == '~' && (next == '/' || next == '\0')) {
      fields.add(value_of("HOME"));
    } else {
      fields.has_wildcard |= !quoted && (letter == '*' || letter == '?' || (letter == '[' && next != '\0'));
      fields.add(text.substr(at, 1));
    }
  }
}

/// Moves `at` from the "$" or the backquote to the last letter of what it replaces.
std::string Interpreter::substitute(std::string_view text, std::size_t& at) {
  const auto name_length = [](std::string_view rest) {
    if (!rest.empty() && (rest.front() == '?' || std::isdigit(static_cast<unsigned char>(rest.front())) != 0))
      return std::size_t{1};
    const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    return static_cast<std::size_t>(std::ranges::find_if_not(rest, is_letter) - rest.begin());
  };
  const std::string_view rest = text.substr(at);
  if (!rest.starts_with('`') && !rest.starts_with("$(") && !rest.starts_with("${")) {
    const std::size_t length = name_length(rest.substr(1));
    at += length;
    return length == 0 ? "$" : value_of(rest.substr(1, length));
  }
  const std::size_t close = closing_of(rest, 0);
  if (close == std::string_view::npos) throw CommandError(fmt::format("{}: bad substitution", rest));
  at += close;
  const std::string_view inside = rest.substr(0, close).substr(rest.starts_with('`') ? 1 : 2);
  if (rest.starts_with("$((")) throw CommandError(fmt::format("$({}): twinrack's shell does no arithmetic", inside));
  if (!rest.starts_with("${")) return output_of(inside);
  const std::size_t length = name_length(inside);
  std::string value = value_of(inside.substr(0, length));
  if (length == inside.size()) return value;
  if (inside.substr(length).starts_with(":-")) return value.empty() ? expand_whole(inside.substr(length + 2)) : value;
  throw CommandError(fmt::format("${{{}}}: twinrack's shell knows only ${{NAME}} and ${{NAME:-DEFAULT}}", inside));
}

std::string Interpreter::output_of(std::string_view text) {
  const auto pipe = std::make_shared<std::string>();
  Sink out = std::exchange(out_, {.pipe = pipe});
  BOOST_SCOPE_EXIT_ALL(&) { out_ = std::move(out); };
  run_text(text);
  pipe->erase(pipe->find_last_not_of('\n') + 1);
  return *pipe;
}

}  // namespace twinrack
