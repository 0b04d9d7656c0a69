#include "model/base/calendar.hpp"

#include <array>
#include <cmath>
#include <utility>

#include <date/date.h>

#include "model/base/scanner.hpp"
#include "model/base/text.hpp"

namespace twinrack {
namespace {

constexpr std::int64_t seconds_a_day = 86'400;

/// What a Slurm moment has said so far. It is a series of parts, in any order, each giving a day, a time or both.
struct MomentParts {
  std::optional<std::int64_t> midnight;
  std::optional<std::pair<int, int>> month_and_day;  ///< A date without its year.
  std::optional<std::int64_t> time_of_day;
};

std::int64_t midnight_before(std::int64_t moment) {
  return date::sys_seconds(date::floor<date::days>(date::sys_seconds(std::chrono::seconds(moment))))
      .time_since_epoch()
      .count();
}

int year_of(std::int64_t moment) {
  return static_cast<int>(date::year_month_day(date::sys_days(date::days(moment / seconds_a_day))).year());
}

/// As with mktime, 30 February is a day in March.
std::optional<std::int64_t> lenient_midnight(int year, int month, int day_of_month) {
  const auto first = midnight_of(year, month, 1);
  if (!first || day_of_month < 1 || day_of_month > 31) return std::nullopt;
  return *first + (day_of_month - 1) * seconds_a_day;
}

/// What follows "now": nothing, or a sign, a count and perhaps a unit.
std::optional<std::int64_t> scan_offset(Scanner& text) {
  text.skip_any(" \t");
  if (text.done()) return 0;
  const bool ahead = text.take("+");
  if (!ahead && !text.take("-")) return std::nullopt;
  text.skip_any(" \t");
  const auto count = text.digits(1, 9);
  if (!count) return std::nullopt;
  text.skip_any(" \t");
  std::int64_t offset = ahead ? *count : -*count;
  constexpr std::array<std::pair<std::string_view, Seconds>, 5> units{
      {{"second", Seconds{1}}, {"minute", minute}, {"hour", hour}, {"day", day}, {"week", week}}};
  for (const auto& [name, length] : units) {
    if (!text.take(name)) continue;
    text.take("s");
    return offset * static_cast<std::int64_t>(length.value);
  }
  return text.done() ? std::optional(offset) : std::nullopt;
}

bool scan_word(Scanner& text, std::int64_t now, MomentParts& parts) {
  constexpr std::array<std::pair<std::string_view, int>, 4> named_hours{
      {{"midnight", 0}, {"noon", 12}, {"fika", 15}, {"teatime", 16}}};
  for (const auto& [name, hours] : named_hours) {
    if (!text.take(name)) continue;
    parts.time_of_day = hours * 3'600;
    return true;
  }
  if (const bool today = text.take("today"); today || text.take("tomorrow")) {
    parts.midnight = midnight_before(now) + (today ? 0 : seconds_a_day);
    return true;
  }
  const auto offset = text.take("now") ? scan_offset(text) : std::nullopt;
  if (!offset) return false;
  parts.midnight = midnight_before(now + *offset);
  parts.time_of_day = now + *offset - *parts.midnight;
  return true;
}

bool scan_date(Scanner& text, MomentParts& parts) {
  if (text.peek(4) == '-' && text.peek(7) == '-') {
    const auto year = text.digits(4, 4);
    const auto month = text.take("-") ? text.digits(2, 2) : std::nullopt;
    const auto day_of_month = text.take("-") ? text.digits(1, 2) : std::nullopt;
    parts.midnight = year && month && day_of_month ? lenient_midnight(*year, *month, *day_of_month) : std::nullopt;
    return parts.midnight.has_value();
  }
  const auto month = text.digits(1, 2);
  text.take_any("./");
  const auto day_of_month = text.digits(1, 2);
  text.take_any("./");
  if (!month || !day_of_month) return false;
  const auto year = text.digits(2, 2);
  parts.midnight = lenient_midnight(2000 + year.value_or(0), *month, *day_of_month);
  if (!year) parts.month_and_day = {*month, *day_of_month};
  return parts.midnight.has_value();
}

/// What is left unsaid is the soonest that lies ahead. Slurm compares whole minutes to decide that.
std::optional<std::int64_t> resolve(const MomentParts& parts, std::int64_t now) {
  const std::int64_t time_of_day = parts.time_of_day.value_or(0);
  const auto ahead = [&](std::int64_t midnight) { return (midnight + time_of_day) / 60 > now / 60; };
  if (parts.month_and_day) {
    const auto in = [&](int year) {
      return lenient_midnight(year, parts.month_and_day->first, parts.month_and_day->second).value_or(0);
    };
    return in(year_of(now) + (ahead(in(year_of(now))) ? 0 : 1)) + time_of_day;
  }
  if (parts.midnight) return *parts.midnight + time_of_day;
  if (!parts.time_of_day) return std::nullopt;
  return midnight_before(now) + (ahead(midnight_before(now)) ? 0 : seconds_a_day) + time_of_day;
}

}  // namespace

std::string Calendar::format(Seconds moment, const char* pattern) const {
  constexpr double year_10000 = 253'402'300'800;
  const double since_1970 = std::floor(static_cast<double>(epoch) + moment.value);
  if (!(std::abs(since_1970) < year_10000)) return "Unknown";
  return date::format(pattern, date::sys_seconds(std::chrono::seconds(static_cast<std::int64_t>(since_1970))));
}

std::optional<Seconds> Calendar::parse_slurm_moment(std::string_view text, Seconds now) const {
  const std::int64_t present = epoch + static_cast<std::int64_t>(std::floor(now.value));
  const auto on_our_clock = [&](std::optional<std::int64_t> moment) {
    return moment ? std::optional(Seconds{static_cast<double>(*moment - epoch)}) : std::nullopt;
  };
  Scanner rest(text);
  if (rest.take("uts")) {
    const auto unix_time = to_number<std::int64_t>(rest.rest());
    return unix_time >= 1'000'000 ? on_our_clock(unix_time) : std::nullopt;
  }
  MomentParts parts;
  for (rest.skip_any(" \t-"); !rest.done(); rest.skip_any(" \t-")) {
    if (rest.peek() == 'T' && Scanner::is_digit(rest.peek(1))) rest.take("T");
    if (!Scanner::is_digit(rest.peek())) {
      if (!scan_word(rest, present, parts)) return std::nullopt;
    } else if (rest.peek(1) == ':' || rest.peek(2) == ':') {
      if (parts.time_of_day = scan_time_of_day(rest); !parts.time_of_day) return std::nullopt;
    } else if (!scan_date(rest, parts)) {
      return std::nullopt;
    }
  }
  return on_our_clock(resolve(parts, present));
}

std::optional<std::int64_t> midnight_of(int year, int month, int day_of_month) {
  if (year < 1 || year > 9'999 || month < 1 || month > 12 || day_of_month < 1 || day_of_month > 31) return std::nullopt;
  const date::year_month_day when = date::year(year) / month / day_of_month;
  if (!when.ok()) return std::nullopt;
  return date::sys_days(when).time_since_epoch().count() * seconds_a_day;
}

std::optional<int> scan_time_of_day(Scanner& text) {
  auto hours = text.digits(1, 2);
  if (!hours || !text.take(":")) return std::nullopt;
  const auto minutes = text.digits(2, 2);
  const auto seconds = text.take(":") ? text.digits(2, 2) : 0;
  if (!minutes || !seconds || *hours > 23 || *minutes > 59 || *seconds > 59) return std::nullopt;
  text.skip_any(" ");
  text.take("\u202F");  // The narrow space of newer locales.
  if (const bool morning = text.take("am") || text.take("a.m."); morning || text.take("pm") || text.take("p.m.")) {
    if (*hours > 12) return std::nullopt;
    hours = *hours % 12 + (morning ? 0 : 12);
  }
  return (*hours * 60 + *minutes) * 60 + *seconds;
}

std::optional<std::int64_t> parse_iso_date(std::string_view text) {
  Scanner rest(text);
  const auto year = rest.digits(4, 4);
  const auto month = rest.take("-") ? rest.digits(1, 2) : std::nullopt;
  const auto day_of_month = rest.take("-") ? rest.digits(1, 2) : std::nullopt;
  const auto midnight = year && month && day_of_month ? midnight_of(*year, *month, *day_of_month) : std::nullopt;
  if (!midnight || rest.done()) return midnight;
  const auto time_of_day = rest.take_any("T ") ? scan_time_of_day(rest) : std::nullopt;
  if (!time_of_day || !rest.done()) return std::nullopt;
  return *midnight + *time_of_day;
}

}  // namespace twinrack
