#pragma once

#include <bitset>
#include <optional>
#include <string>

#include "model/formats/logs/log_builder.hpp"
#include "model/formats/logs/sacct_columns.hpp"
#include "model/formats/logs/sacct_values.hpp"

namespace twinrack::sacct {

/// Reads "02/03/2027" one way throughout a file, and gathers what the file says about how its dates are meant.
struct DateReading {
  bool day_first = false;

  std::int64_t contradictions = 0;  ///< Dates that exist only the other way, and jobs whose Elapsed disagrees by days.
  std::string first_doubtful;       ///< The first date that could be read both ways.
  int first_doubtful_line = 0;
  std::optional<std::int64_t> gap;  ///< Between the two readings of the first date.
  bool changes_intervals = false;   ///< Whether the order moves some dates further than others.
  bool has_order = false;           ///< Whether any date depends on the order.
  bool on_wall_clock = false;       ///< Whether any date names no offset from UTC.
  /// The last and first numbers of dates like "27-03-01". If the last varies more, it is not the year.
  std::bitset<100> short_years, before_short_years;
};

/// The values of one job's row. Moments are in seconds since 1970, and `never` where the row has none.
struct Record {
  RecordId id;
  std::optional<JobState> state;
  Seconds submit = never, eligible = never, start = never, end = never;
  std::optional<Seconds> elapsed;
  Seconds suspended;
  Seconds time_limit;  ///< 0 for the partition's.
  bool started = false;
  ResourceRequest resources;

  std::optional<RowFault> fault;  ///< If set, the rest is incomplete.
  bool has_unmodelled = false;    ///< See Resources.
};

Record parse_record(const Row& row, const ColumnSet& present, DateReading& dates);

}  // namespace twinrack::sacct
