// echo, printf and date.
#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fmt/printf.h>

#include "model/base/text.hpp"
#include "model/commands/scripts/interpreter.hpp"

namespace twinrack {
namespace {

std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool may_escape = text[at] == '\\' && at + 1 < text.size();
    const std::size_t escape = may_escape ? std::string_view("ntr\\").find(text[at + 1]) : std::string::npos;
    plain += escape == std::string::npos ? text[at] : "\n\t\r\\"[escape];
    if (escape != std::string::npos) ++at;
  }
  return plain;
}

/// `conversion` is such as "%-8s" or "%05.1f".
std::string converted(const std::string& conversion, const std::string& value) {
  const auto number = [&]<class Number>(Number none) {
    const auto parsed = value.empty() ? none : to_number<Number>(value);
    if (!parsed) throw CommandError(fmt::format("printf: {}: invalid number", value));
    return *parsed;
  };
  const auto is_among = [&](std::string_view letters) { return letters.find(conversion.back()) != std::string::npos; };
  try {
    if (is_among("s")) return fmt::sprintf(conversion, value);
    if (is_among("diouxX")) return fmt::sprintf(conversion, number(0LL));
    if (is_among("eEfFgG")) return fmt::sprintf(conversion, number(0.0));
  } catch (const fmt::format_error&) {
    // As for a letter that is not known.
  }
  throw CommandError(fmt::format("printf: `{}': invalid format character", conversion.back()));
}

}  // namespace

int Interpreter::echo(const Words& words) {
  const std::string flags = words.size() > 1 && is_one_of(words[1], "-n -e -ne -en") ? words[1] : "";
  const std::string text = fmt::to_string(fmt::join(words.begin() + (flags.empty() ? 1 : 2), words.end(), " "));
  print((flags.find('e') == std::string::npos ? text : unescaped(text)) +
        (flags.find('n') == std::string::npos ? "\n" : ""));
  return 0;
}

int Interpreter::print_formatted(const Words& words) {
  if (words.size() < 2) throw CommandError("printf: usage: printf format [arguments]");
  const std::string format = unescaped(words[1]);
  std::string text;
  auto value = words.begin() + 2;
  // The format is used again while it takes values and there are more.
  for (auto first = words.begin(); first != value && (first == words.begin() || value != words.end());) {
    first = value;
    spend(format.size());
    for (std::size_t at = 0; at < format.size(); ++at) {
      if (format[at] != '%' || format[at + 1] == '%') {
        text += format[format[at] == '%' ? at++ : at];
        continue;
      }
      const std::size_t letter = std::min(format.find_first_not_of("-+ #.0123456789", at + 1), format.size() - 1);
      const std::string conversion = format.substr(at, letter - at + 1);
      for (const std::string_view size : split(std::string_view(conversion).substr(0, letter - at), "%-+ #."))
        spend(to_number<unsigned>(size).value_or(most_effort_));
      text += converted(conversion, value == words.end() ? "" : *value++);
      at = letter;
    }
  }
  print(text);
  return 0;
}

int Interpreter::date(const Words& words) {
  std::string pattern = words.size() > 1 && words[1].starts_with('+') ? words[1].substr(1) : "%a %b %e %T %Y";
  spend(pattern.size() * 32);
  boost::replace_all(pattern, "%s", std::to_string(calendar_.epoch + static_cast<std::int64_t>(clock().value)));
  print(calendar_.format(clock(), pattern.c_str()) + '\n');
  return 0;
}

}  // namespace twinrack
