#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/live/reading/record.hpp"

namespace twinrack::live {

struct ListedJob {
  Record job;
  std::vector<Record> nodes;  ///< The lines of --details.
};

/// Splits the output of `scontrol show job`. The arguments are those of read_job_listing.
std::vector<ListedJob> listed_jobs(std::string_view text, std::string_view mark,
                                   const std::function<std::string()>& list_ids);

}  // namespace twinrack::live
