#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/base/units.hpp"

namespace twinrack {

class Scanner;

/// Ties a scene's time 0 to a date. Dates are wall-clock times as written: there are no time zones.
struct Calendar {
  /// Time 0, in seconds since 1970-01-01T00:00. By default Monday 2027-01-04.
  std::int64_t epoch = 1'799'020'800;

  /// A moment in a date library's pattern, such as "%a %H:%M". By default as Slurm prints it; "Unknown" for `never`.
  std::string format(Seconds moment, const char* pattern = "%FT%T") const;
  /// Slurm's spellings of a moment, as --begin takes them: "now+90", "now+1hour", "16:00", "noon", "tomorrow",
  /// "2027-01-20T12:34:00" and the rest.
  std::optional<Seconds> parse_slurm_moment(std::string_view text, Seconds now) const;
};

/// "2027-01-20", "2027-01-20T12:34" or "2027-01-20 12:34:56" as seconds since 1970.
std::optional<std::int64_t> parse_iso_date(std::string_view text);
/// The start of a day, in seconds since 1970. Nothing if there is no such day.
std::optional<std::int64_t> midnight_of(int year, int month, int day_of_month);
/// Consumes "9:30", "21:30:15" or "9:30 PM", and gives seconds since midnight.
std::optional<int> scan_time_of_day(Scanner& text);

}  // namespace twinrack
