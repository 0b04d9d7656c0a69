#include "model/formats/logs/sacct_dates.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <string>

#include "model/base/calendar.hpp"
#include "model/base/scanner.hpp"
#include "model/base/text.hpp"
#include "model/formats/logs/log_builder.hpp"

namespace twinrack::sacct {
namespace {

constexpr std::string_view digits = "0123456789";

/// A Unix time, or a spreadsheet's count of days since 1899-12-30.
std::optional<std::int64_t> from_number(std::string text) {
  std::ranges::replace(text, ',', '.');
  const auto number = to_number<double>(text);
  constexpr double days_to_1970 = 25'569;
  if (number > days_to_1970 && number < 4 * days_to_1970) return std::llround((*number - days_to_1970) * day.value);
  if (number > 1e8 && number < max_log_seconds) return static_cast<std::int64_t>(*number);
  return std::nullopt;
}

int month_named(std::string_view word) {
  constexpr std::array<std::string_view, 12> months{"jan", "feb", "mar", "apr", "may", "jun",
                                                    "jul", "aug", "sep", "oct", "nov", "dec"};
  const auto* const found = std::ranges::find(months, lowered(word.substr(0, 3)));
  return found == months.end() ? 0 : static_cast<int>(found - months.begin()) + 1;
}

/// The numbers and words of a date, in the order written.
struct Parts {
  std::array<int, 3> numbers{};
  std::size_t count = 0;
  int named_month = 0;
  bool dotted = false;
  std::optional<int> time_of_day;  ///< With an offset from UTC taken off.

  bool read(Scanner text) {
    while (!text.done()) {
      dotted = dotted || (text.peek() == '.' && count == 1);
      if (text.take_any(" ,./-_")) continue;
      if (!(Scanner::is_digit(text.peek()) ? read_number(text) : read_word(text))) return false;
    }
    return count == (named_month == 0 ? 3 : 2);
  }

  bool read_number(Scanner& text) {
    if (text.peek(1) == ':' || text.peek(2) == ':') return !time_of_day && read_time(text);
    if (count == numbers.size()) return false;
    numbers[count++] = *text.digits(1, 4);
    return true;
  }

  bool read_time(Scanner& text) {
    time_of_day = scan_time_of_day(text);
    if (!time_of_day) return false;
    if (text.take(".")) text.skip_any(digits);
    if (const bool east = text.take("+"); east || text.take("-")) {
      const auto hours = text.digits(2, 2);
      text.take(":");
      *time_of_day -= (east ? 60 : -60) * (hours.value_or(0) * 60 + text.digits(2, 2).value_or(0));
      return hours.has_value();
    }
    return true;
  }

  /// Any word but a month says nothing more: a weekday, "T", "at" or a time zone's name.
  bool read_word(Scanner& text) {
    const std::string_view rest = text.rest();
    const std::string_view word(rest.begin(),
                                std::ranges::find_if(rest, [](unsigned char c) { return std::isalpha(c) == 0; }));
    named_month = std::max(named_month, month_named(word));
    return !word.empty() && text.take(word) && lowered(word) != "pm";
  }

  std::optional<std::int64_t> on(int year, int month, int day_of_month) const {
    const auto midnight = midnight_of(year < 100 ? 2000 + year : year, month, day_of_month);
    return midnight ? std::optional(*midnight + time_of_day.value_or(0)) : std::nullopt;
  }
};

WrittenDate either_way(std::optional<std::int64_t> moment) { return {moment, moment}; }

}  // namespace

WrittenDate parse_date(std::string_view text) {
  if (const auto moment = parse_iso_date(text)) return either_way(moment);
  constexpr std::size_t longest = 64;
  if (text.size() > longest) return {};
  if (const auto moment = from_number(std::string(text))) return either_way(moment);
  Parts parts;
  if (!parts.read(Scanner(text))) return {};
  const auto [first, second, third] = parts.numbers;
  if (parts.named_month != 0) {
    return either_way(first > 31 ? parts.on(first, parts.named_month, second)
                                 : parts.on(second, parts.named_month, first));
  }
  if (first > 31) return either_way(parts.on(first, second, third));
  if (parts.dotted) return either_way(parts.on(third, second, first));
  return {parts.on(third, first, second), parts.on(third, second, first)};
}

bool is_no_date(std::string_view text) {
  if (text.empty() || text == "0") return true;
  if (Scanner::is_digit(text.front())) return false;
  constexpr std::array<std::string_view, 7> words{"Unknown", "None", "N/A", "NA", "NaT", "null", "-"};
  return std::ranges::any_of(words, [&](std::string_view word) { return equal_ignoring_case(word, text); });
}

}  // namespace twinrack::sacct
