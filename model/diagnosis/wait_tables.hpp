#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/analysis/period.hpp"
#include "model/analysis/statistics.hpp"

namespace twinrack {

/// The waits of one class of jobs, over the attempts that the summary counts.
struct WaitRow {
  std::string name;
  std::int64_t started = 0;
  std::int64_t not_started = 0;  ///< Rejected, or still pending when nothing more could happen.
  std::optional<Statistics> from_submit, from_eligible;
};

struct WaitTable {
  std::string_view by;  ///< "partition", "account", "size" or "gpu_use".
  std::string title;    ///< "By GPU use"
  std::vector<WaitRow> rows;
};

WaitRow all_waits(const Run& run, Period period);
std::vector<WaitTable> wait_tables(const Run& run, Period period);

/// If there are more than `count` rows, those with the most waiting in all, the most first.
std::vector<WaitRow> longest_waiting(std::vector<WaitRow> rows, std::size_t count);

}  // namespace twinrack
