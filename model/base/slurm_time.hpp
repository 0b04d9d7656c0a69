#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/base/units.hpp"

namespace twinrack {

/// "M", "M:S", "H:M:S", "D-H", "D-H:M" or "D-H:M:S", to the second; `never` for UNLIMITED, INFINITE and -1.
std::optional<Seconds> parse_slurm_duration(std::string_view text);
/// The same, rounded up to whole minutes, as Slurm stores time limits.
std::optional<Seconds> parse_slurm_time_limit(std::string_view text);
/// "01:30:00", "2-00:00:00" or "UNLIMITED".
std::string format_slurm_duration(Seconds duration);

}  // namespace twinrack
