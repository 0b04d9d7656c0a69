#pragma once

#include <string_view>

#include "model/formats/job_log.hpp"

namespace twinrack {

/// Whether `text` begins like a log in the Standard Workload Format: with its header, or with its rows of numbers.
bool looks_like_swf(std::string_view text);

JobLog read_swf(const TextFile& file);

}  // namespace twinrack
