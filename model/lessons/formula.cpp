#include "model/lessons/formula.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack::lessons {
namespace {

using Tokens = std::span<const std::string>;

constexpr std::string_view comparisons = "= != < <= > >= has lacks";

std::string_view described(Unit unit) {
  constexpr auto names =
      std::to_array<std::string_view>({"a number", "a number", "a time", "a moment", "an amount of memory", "text"});
  return names.at(static_cast<std::size_t>(unit));
}

Figure constant(Unit unit, Value value) {
  return {unit, [value = std::move(value)](const Observation&) { return value; }};
}

bool is_plain(Unit unit) { return unit == Unit::Number || unit == Unit::Share; }
bool are_alike(Unit a, Unit b) { return a == b || (is_plain(a) && is_plain(b)); }

std::optional<Unit> unit_of(Unit a, char sign, Unit b) {
  if (a == Unit::Text || b == Unit::Text) return std::nullopt;
  if (sign == '+' || sign == '-') {
    if (a == Unit::Moment && b == Unit::Time) return a;
    if (a == Unit::Moment) return b == a && sign == '-' ? std::optional(Unit::Time) : std::nullopt;
    return are_alike(a, b) ? std::optional(a) : std::nullopt;
  }
  if (a == Unit::Moment || b == Unit::Moment) return std::nullopt;
  if (sign == '/' && a == b) return Unit::Number;
  if (is_plain(b)) return a == Unit::Number && sign == '*' ? b : a;
  return sign == '*' && is_plain(a) ? std::optional(b) : std::nullopt;
}

/// Whether a word has the form "name.figure".
bool names_a_figure(std::string_view word) {
  const std::size_t dot = word.find('.');
  const auto is_letter = [&](std::size_t at) {
    return at < word.size() && std::isalpha(static_cast<unsigned char>(word[at])) != 0;
  };
  return dot != std::string_view::npos && is_letter(0) && is_letter(dot + 1);
}

class FormulaReader {
public:
  FormulaReader(std::string_view source, const JobNames& names, Location where) : source_(source), where_(where) {
    subjects_.insert(subjects_.end(), names.begin(), names.end());
  }

  Words tokens() const {
    constexpr std::size_t most_words = 200;
    try {
      Words words = split_words(source_);
      if (words.size() > most_words) fail(fmt::format("it has more than {} words; split it", most_words));
      return words;
    } catch (const CommandError& error) {
      fail(error.what());
    }
  }

  /// Products bind before sums, and both from the left.
  Figure formula(Tokens words) const {
    for (const std::string_view signs : {"+ -", "* /"}) {
      for (std::size_t at = words.size(); at-- > 0;) {
        if (is_one_of(words[at], signs))
          return combined(formula(words.first(at)), words[at].front(), formula(words.subspan(at + 1)));
      }
    }
    if (words.empty()) fail("a value is missing");
    if (words.size() > 1) {
      fail(fmt::format("'{}' follows '{}' with no sign between; a unit stands close to its number, as in 10min",
                       words[1], words[0]));
    }
    return operand(words.front());
  }

  std::function<bool(const Observation&)> comparison(Tokens words) const {
    const auto sign = std::ranges::find_if(words, [](const std::string& word) { return is_one_of(word, comparisons); });
    if (sign == words.end())
      fail(fmt::format("it compares nothing; use one of {}, with a blank on each side", comparisons));
    const Figure left = formula({words.begin(), sign});
    const Tokens rest(sign + 1, words.end());
    if (rest.size() > 1 && std::ranges::any_of(rest, [&](const std::string& word) { return is_known(word); }) &&
        std::ranges::any_of(rest, [](const std::string& word) { return is_one_of(word, comparisons); }))
      fail("it compares twice; only `and` joins conditions");
    return left.unit == Unit::Text ? on_text(left, lowered(*sign), rest) : on_numbers(left, *sign, formula(rest));
  }

private:
  [[noreturn]] void fail(std::string_view message) const {
    throw InputError(where_, fmt::format("in '{:.200}': {}", source_, message));
  }

  static std::string_view subject_of(std::string_view word) { return word.substr(0, word.find('.')); }
  bool is_known(std::string_view word) const {
    return names_a_figure(word) && std::ranges::count(subjects_, subject_of(word)) > 0;
  }

  Figure operand(std::string_view word) const {
    const std::string_view subject = subject_of(word);
    if (is_known(word)) return find_figure(subject, word.substr(subject.size() + 1), where_);
    if (names_a_figure(word))
      fail(fmt::format("no job is called '{:.80}' by this point; {}", subject, suggestion(subject, subjects_)));
    if (const auto plain = to_number<double>(word)) return constant(Unit::Number, {*plain});
    if (const auto percent = word.ends_with('%') ? to_number<double>(word.substr(0, word.size() - 1)) : std::nullopt)
      return constant(Unit::Share, {*percent / 100});
    if (const auto time = parse_duration(word)) return constant(Unit::Time, {time->value});
    if (const auto memory = parse_memory(word)) return constant(Unit::Memory, {static_cast<double>(memory->value)});
    fail(fmt::format("'{:.80}' is neither a figure such as NAME.elapsed nor an amount such as 8, 90%, 10min or 4GB",
                     word));
  }

  Figure combined(const Figure& left, char sign, const Figure& right) const {
    const std::optional<Unit> unit = unit_of(left.unit, sign, right.unit);
    if (!unit) fail(fmt::format("{} {} {} has no meaning", described(left.unit), sign, described(right.unit)));
    return {*unit, [=](const Observation& seen) -> Value {
              const double a = left.read(seen).number;
              const double b = right.read(seen).number;
              switch (sign) {
                case '+': return {a + b};
                case '-': return {a - b};
                case '*': return {a * b};
                default: return {a / b};
              }
            }};
  }

  std::function<bool(const Observation&)> on_text(const Figure& left, const std::string& sign, Tokens rest) const {
    if (!is_one_of(sign, "= != has lacks")) fail("text is compared by =, !=, has or lacks");
    if (rest.empty()) fail("a value is missing");
    const Figure right = rest.size() == 1 && is_known(rest.front())
                             ? operand(rest.front())
                             : constant(Unit::Text, {0, fmt::to_string(fmt::join(rest, " "))});
    const auto is_meant = [&](std::string_view word) { return equal_ignoring_case(word, rest.front()); };
    if (!left.words.empty() && !is_known(rest.front()) && std::ranges::none_of(left.words, is_meant))
      fail(fmt::format("it is never '{:.80}'; {}", rest.front(), suggestion(rest.front(), left.words)));
    if (right.unit != Unit::Text) fail(fmt::format("text is compared with {}", described(right.unit)));
    return [=](const Observation& seen) {
      const Value a = left.read(seen);
      const Value b = right.read(seen);
      if (std::isnan(a.number + b.number)) return false;
      if (is_one_of(sign, "= !=")) return equal_ignoring_case(a.text, b.text) == (sign == "=");
      return (!b.text.empty() && lowered(a.text).find(lowered(b.text)) != std::string::npos) == (sign == "has");
    };
  }

  std::function<bool(const Observation&)> on_numbers(const Figure& left, const std::string& sign,
                                                     const Figure& right) const {
    if (is_one_of(sign, "has lacks")) fail(fmt::format("'{}' is for text; use = or another sign", sign));
    if (!are_alike(left.unit, right.unit)) {
      fail(fmt::format("{} is compared with {}; give an amount its unit, as in 10min or 4GB", described(left.unit),
                       described(right.unit)));
    }
    return [=](const Observation& seen) {
      const double a = left.read(seen).number;
      const double b = right.read(seen).number;
      if (sign == "!=") return a < b || a > b;
      return (sign.starts_with('<') && a < b) || (sign.starts_with('>') && a > b) || (sign.ends_with('=') && a == b);
    };
  }

  std::string_view source_;
  Location where_;
  std::vector<std::string_view> subjects_{"shell", "cluster"};
};

}  // namespace

Condition read_condition(std::string_view text, const JobNames& names, Location where) {
  const FormulaReader reader(text, names, where);
  const Words words = reader.tokens();
  std::vector<std::function<bool(const Observation&)>> parts;
  for (auto from = words.begin();;) {
    const auto to = std::find(from, words.end(), "and");
    parts.push_back(reader.comparison({from, to}));
    if (to == words.end()) break;
    from = to + 1;
  }
  return {std::string(text), [parts = std::move(parts)](const Observation& seen) {
            return std::ranges::all_of(parts, [&](const auto& part) { return part(seen); });
          }};
}

Prose read_prose(std::string_view text, const JobNames& names, Location where) {
  Prose prose;
  const auto add_words = [&](std::string_view words) {
    if (!words.empty()) prose.parts.emplace_back([kept = std::string(words)](const Observation&) { return kept; });
  };
  text = trimmed(text);
  std::size_t done = 0;
  for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{', open + 1)) {
    const std::size_t close = text.find_first_of("{}", open + 1);
    const std::string_view inside = text.substr(open + 1, close - open - 1);
    // Other braces are a shell's, as in ${HOME} and {1..8}.
    if ((open > 0 && text[open - 1] == '$') || std::ranges::none_of(split(inside, " "), names_a_figure)) continue;
    if (close == std::string_view::npos || text[close] != '}')
      throw InputError(where, fmt::format("'{{{:.40}' has no closing brace; add one", inside));
    const FormulaReader reader(inside, names, where);
    add_words(text.substr(done, open - done));
    prose.parts.emplace_back([figure = reader.formula(reader.tokens())](const Observation& seen) {
      return format_figure(figure.read(seen), figure.unit, seen.shell.calendar());
    });
    done = close + 1;
  }
  add_words(text.substr(done));
  return prose;
}

std::string Prose::filled_in(const Observation& seen) const {
  std::string text;
  for (const auto& part : parts) text += part(seen);
  return text;
}

}  // namespace twinrack::lessons
