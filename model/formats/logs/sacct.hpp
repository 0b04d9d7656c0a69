#pragma once

#include <string_view>

#include "model/formats/job_log.hpp"
#include "model/formats/logs/sacct_layout.hpp"

namespace twinrack::sacct {

/// Every layout but JSON.
JobLog read_table(const TextFile& file, const Layout& layout);

bool looks_like_json(std::string_view text);
JobLog read_json(const TextFile& file);

}  // namespace twinrack::sacct
