#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/workload/job.hpp"

namespace twinrack {

/// The most that Slurm allows MaxArraySize to be.
inline constexpr int largest_array = 4'000'001;

/// "0-15:4,20" as ascending task ids. Nothing if it is malformed, or names no task or one that is not below `bound`.
std::optional<std::vector<std::int32_t>> parse_array_tasks(std::string_view text, int bound);

/// "12,13_2,14_[1-3,7],15_*". A whole array has no task.
std::optional<std::vector<JobId>> parse_job_list(std::string_view text);

/// The parts between `separators`, empty ones too. A separator inside [...] does not count.
std::vector<std::string_view> split_outside_brackets(std::string_view text, std::string_view separators);

}  // namespace twinrack
