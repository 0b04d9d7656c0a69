#pragma once

#include <span>
#include <string_view>

#include "model/cluster/slurm_settings.hpp"
#include "model/formats/platform/reading.hpp"

namespace twinrack {

/// The words of SchedulerParameters. Each may also stand alone as a key of `slurm`, and then it wins.
std::span<const std::string_view> scheduler_parameter_names();

/// SchedulerType, SchedulerParameters and DependencyParameters.
SchedulerSettings read_scheduler_settings(const Field& slurm, Reading& reading);

}  // namespace twinrack
