#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/base/calendar.hpp"
#include "model/demand/demand_mode.hpp"
#include "model/work/program.hpp"
#include "model/workload/job.hpp"

namespace twinrack {

/// Jobs that were read but cannot be simulated, all for one cause.
struct LeftOut {
  std::string cause;
  std::int64_t count = 0;
  std::string first_place;  ///< "FILE:LINE" of the first.
};

struct Workload {
  std::vector<Job> jobs;  ///< Ordered by submission; array tasks stand together, in order.
  std::vector<Program> programs;
  std::vector<LeftOut> left_out;
  Calendar calendar;
  /// Where statistics are taken: after a log's warm-up and before the final drain. Nothing for the whole run.
  std::optional<Interval> steady_period;
  DemandMode demand;
};

}  // namespace twinrack
