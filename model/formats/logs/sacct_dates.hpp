#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace twinrack::sacct {

/// A moment as sacct prints it under any SLURM_TIME_FORMAT that includes the year, or as a spreadsheet rewrites it.
/// Both readings are in seconds since 1970. They differ for "02/03/2027", and only one exists for "13/03/2027".
struct WrittenDate {
  std::optional<std::int64_t> month_first, day_first;
  bool is_absolute = false;  ///< A Unix time, or with its offset from UTC: no change of the clocks touches it.
  /// If it is three numbers of up to two digits: the first, and the last, which is taken for the year.
  std::int8_t short_first = -1, short_last = -1;

  bool readable() const { return month_first || day_first; }
};

WrittenDate parse_date(std::string_view text);
/// Exactly "12:34:56", in seconds. Most moments and durations of a log are read by this alone.
std::optional<int> parse_clock(std::string_view text);

/// "Unknown", "None" and the like: the moment has not come.
bool is_no_date(std::string_view text);

}  // namespace twinrack::sacct
