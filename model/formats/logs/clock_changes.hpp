#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/workload/job.hpp"

namespace twinrack {

/// sacct prints the wall clock and names no time zone. This finds the rule of daylight-saving time that explains the
/// jobs' moments, moves them all to the clock that held at the first submission, and gives a note for the user. It
/// also gives one if the log spans a night on which the clocks may have changed, and does not show whether they did.
///
/// The jobs' `submit`, `begin`, `recorded.start` and `recorded.end` are as written, in seconds since 1970, and
/// `runtime` is the true time from start to end. All but `submit` may be `never`.
std::optional<std::string> undo_clock_changes(std::vector<Job>& jobs);

}  // namespace twinrack
