#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "model/live/reading/observation.hpp"

namespace twinrack::live {

/// `scontrol show job`, with or without --details, in order of id. A record that cannot be read is counted in `gaps`.
/// If its dates end in `mark`, no other line passes for a job's. `list_ids` gives the answer to Query::JobIds, and is
/// called only if some text imitates a job's first line.
std::vector<ObservedJob> read_job_listing(std::string_view text, std::vector<Gap>& gaps, std::string_view mark = "",
                                          const std::function<std::string()>& list_ids = {});

/// The jobs in sacct's output that started, each as if it were over. `mark` is as above. Throws InputError.
std::vector<ObservedJob> read_job_history(std::string_view text, std::string_view mark = "");

}  // namespace twinrack::live
