#include "model/formats/logs/sacct_dates.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstring>
#include <string>

#include "model/base/calendar.hpp"
#include "model/base/scanner.hpp"
#include "model/base/text.hpp"
#include "model/formats/logs/log_builder.hpp"

namespace twinrack::sacct {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::uint32_t earliest_unix_time = 100'000'000;

WrittenDate either_way(std::optional<std::int64_t> moment) { return {moment, moment}; }

/// A Unix time, or a spreadsheet's count of days since 1899-12-30.
WrittenDate from_number(std::string text) {
  std::ranges::replace(text, ',', '.');
  const double number = to_number<double>(text).value_or(0);
  constexpr double days_to_1970 = 25'569;
  if (number > days_to_1970 && number < 4 * days_to_1970)
    return either_way(std::llround((number - days_to_1970) * day.value));
  if (number <= earliest_unix_time || number >= max_log_seconds) return {};
  return {static_cast<std::int64_t>(number), static_cast<std::int64_t>(number), true};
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
  bool dotted = false, has_offset = false;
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
      return has_offset = hours.has_value();
    }
    has_offset = text.take("Z");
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

WrittenDate date_from(const Parts& parts) {
  const auto [first, second, third] = parts.numbers;
  if (parts.named_month != 0) {
    return either_way(first > 31 ? parts.on(first, parts.named_month, second)
                                 : parts.on(second, parts.named_month, first));
  }
  if (first > 31) return either_way(parts.on(first, second, third));
  WrittenDate date{parts.on(third, first, second), parts.on(third, second, first)};
  if (parts.dotted) date.month_first = date.day_first;
  if (third < 100) {
    date.short_first = static_cast<std::int8_t>(first);
    date.short_last = static_cast<std::int8_t>(third);
  }
  return date;
}

/// "2027-01-20T12:34:56", as nearly every log has four times in each row. Most are on the day of the one before.
std::optional<std::int64_t> from_usual_spelling(std::string_view text) {
  const auto time_of_day = text.size() == 19 && text[10] == 'T' ? parse_clock(text.substr(11)) : std::nullopt;
  if (!time_of_day) return std::nullopt;
  thread_local std::array<char, 10> last_day{};
  thread_local std::optional<std::int64_t> midnight;
  if (std::memcmp(text.data(), last_day.data(), last_day.size()) != 0) {
    text.copy(last_day.data(), last_day.size());
    midnight = parse_iso_date(text.substr(0, last_day.size()));
  }
  return midnight ? std::optional(*midnight + *time_of_day) : std::nullopt;
}

}  // namespace

std::optional<int> parse_clock(std::string_view text) {
  if (text.size() != 8 || text[2] != ':' || text[5] != ':') return std::nullopt;
  const auto two_digits = [&](std::size_t at) {
    return Scanner::is_digit(text[at]) && Scanner::is_digit(text[at + 1]) ? (text[at] - '0') * 10 + text[at + 1] - '0'
                                                                          : 99;
  };
  const int hours = two_digits(0), minutes = two_digits(3), seconds = two_digits(6);
  if (hours > 23 || minutes > 59 || seconds > 59) return std::nullopt;
  return (hours * 60 + minutes) * 60 + seconds;
}

WrittenDate parse_date(std::string_view text) {
  if (const auto moment = from_usual_spelling(text)) return either_way(moment);
  if (const auto moment = to_number<std::uint32_t>(text); moment > earliest_unix_time) return {moment, moment, true};
  if (const auto moment = parse_iso_date(text)) return either_way(moment);
  constexpr std::size_t longest = 64;
  if (text.size() > longest) return {};
  if (const WrittenDate date = from_number(std::string(text)); date.readable()) return date;
  Parts parts;
  if (!parts.read(Scanner(text))) return {};
  WrittenDate date = date_from(parts);
  date.is_absolute = parts.has_offset;
  return date;
}

bool is_no_date(std::string_view text) {
  if (text.empty()) return true;
  if (Scanner::is_digit(text.front())) return text.size() == 1 && text.front() == '0';
  constexpr std::array<std::string_view, 7> words{"Unknown", "None", "N/A", "NA", "NaT", "null", "-"};
  return std::ranges::any_of(words, [&](std::string_view word) { return equal_ignoring_case(word, text); });
}

}  // namespace twinrack::sacct
