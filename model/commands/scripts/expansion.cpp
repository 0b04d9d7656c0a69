// What a shell does to a word before a command sees it.
#include <cctype>
#include <utility>

#include <boost/algorithm/string/split.hpp>
#include <boost/scope_exit.hpp>
#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/scripts/interpreter.hpp"

namespace twinrack {
namespace {

bool is_blank(unsigned char letter) { return std::isspace(letter) != 0; }

/// What stands between braces: "a,b", "1..8", "01..20" or "0..100..5". Nothing if it is none of these.
Words alternatives_in(std::string_view inside) {
  Words words;
  if (inside.find_first_of("'\"`(\\") != std::string_view::npos) return words;
  if (inside.find(',') != std::string_view::npos) return boost::split(words, inside, [](char c) { return c == ','; });
  const std::vector<std::string_view> parts = split(inside, ".");
  if (parts.size() < 2 || parts.size() > 3 || fmt::to_string(fmt::join(parts, "..")) != inside) return words;
  const auto first = to_number<int>(parts[0]);
  const auto last = to_number<int>(parts[1]);
  const auto step = parts.size() == 3 ? to_number<int>(parts[2]) : 1;
  if (!first || !last || !step) return words;
  constexpr long long longest_range = 100'000;
  constexpr std::size_t widest_number = 20;
  const long long stride = std::max(1LL, std::llabs(*step)) * (*last < *first ? -1 : 1);
  const long long count = (static_cast<long long>(*last) - *first) / stride + 1;
  const auto is_padded = [](std::string_view number) { return number.size() > 1 && number.starts_with('0'); };
  const std::size_t width = is_padded(parts[0]) || is_padded(parts[1]) ? std::max(parts[0].size(), parts[1].size()) : 1;
  if (count > longest_range || width > widest_number)
    throw CommandError(fmt::format("{{{}}}: the range is too long", inside));
  for (long long i = 0; i < count; ++i) words.push_back(fmt::format("{:0{}}", *first + i * stride, width));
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
      if (splits && is_blank(letter)) {
        is_open = false;
      } else {
        add({&letter, 1});
      }
    }
  }
};

void Interpreter::expand_braces(const std::string& word, std::size_t from, Words& words) {
  spend(word.size());
  for (std::size_t at = from; at < word.size(); ++at) {
    if (word[at] == '\\') {
      ++at;
    } else if (opens_at(word, at)) {
      at = std::min(closing_of(word, at), word.size());
    } else if (word[at] == '{') {
      const std::size_t close = word.find_first_of("{}", at + 1);
      if (close == std::string::npos || word[close] == '{') continue;
      const Words alternatives = alternatives_in(std::string_view(word).substr(at + 1, close - at - 1));
      for (const std::string& one : alternatives)
        expand_braces(word.substr(0, at) + one + word.substr(close + 1), at + one.size(), words);
      if (!alternatives.empty()) return;
    }
  }
  spend(sizeof(std::string));
  words.push_back(word);
}

Words Interpreter::expand(std::span<const std::string> words) {
  Words expanded;
  for (const std::string& written : words) {
    Words spelt_out;
    expand_braces(written, 0, spelt_out);
    for (const std::string& word : spelt_out) {
      Fields fields;
      expand_into(word, false, fields);
      for (std::string& field : fields.words) {
        const Words files = fields.has_wildcard ? matching_files(field) : Words();
        for (const std::string& file : files) spend(sizeof(std::string) + file.size());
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
      const auto blanks = quoted || !fields.splits ? 0 : std::ranges::count_if(value, is_blank);
      spend(value.size() + blanks * sizeof(std::string));
      quoted ? fields.add(value) : fields.add_unquoted(value);
    } else if (!quoted && (letter == '"' || letter == '\'')) {
      const std::size_t close = std::min(closing_of(text, at), text.size());
      const std::string_view inside = text.substr(at + 1, close - at - 1);
      fields.add(letter == '\'' ? inside : "");
      if (letter == '"') expand_into(inside, true, fields);
      at = close;
    } else if (!quoted && at == 0 && letter == '~' && (next == '/' || next == '\0')) {
      const std::string home = value_of("HOME");
      spend(home.size());
      fields.add(home);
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
