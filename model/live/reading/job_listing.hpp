#pragma once

#include <string_view>
#include <vector>

#include "model/live/reading/observation.hpp"

namespace twinrack::live {

/// `scontrol show job`, with or without --details, in order of id. A record that cannot be read is counted in `gaps`.
std::vector<ObservedJob> read_job_listing(std::string_view text, std::vector<Gap>& gaps);

/// The jobs in sacct's output that started, each as if it were over. Throws InputError.
std::vector<ObservedJob> read_job_history(std::string text);

}  // namespace twinrack::live
