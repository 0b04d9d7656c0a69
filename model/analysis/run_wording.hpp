#pragma once

#include <string>
#include <vector>

#include "model/analysis/period.hpp"

/// Phrases about a whole run that the command line and reports share.
namespace twinrack {

/// "NAME: 25 nodes, 2,944 CPUs, 16 GPUs, 14 TB of memory", without what there is none of.
std::string capacity_text(Tres capacity, const std::string& name = "");
std::string cluster_text(const Cluster& cluster);
std::string dates_text(const Calendar& calendar, Interval dates);
std::string period_text(const Run& run, Period period);
/// All that a reader should know of how the input was understood: jobs left out, refused commands and the run's notes.
std::vector<std::string> notes_of(const Run& run);

}  // namespace twinrack
