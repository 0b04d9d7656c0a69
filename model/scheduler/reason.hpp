#pragma once

#include <cstdint>
#include <string_view>

namespace twinrack {

/// Why a job is pending. Stored in runs by number: append only.
enum class Reason : std::uint8_t {
  None,
  Resources,
  Priority,
  Dependency,
  DependencyNeverSatisfied,
  BeginTime,
  JobHeldUser,
  JobHeldAdmin,
  JobArrayTaskLimit,
  Reservation,
  ReqNodeNotAvail,
  PartitionTimeLimit,
  PartitionNodeLimit,
  PartitionConfig,
  PartitionDown,
  PartitionInactive,
  /// An association or QOS limit. Slurm has a code for each; it is given beside this one.
  Limit,
  /// A log shows the job waiting until it was cancelled, though here it could have started.
  CancelledInLog,
};

/// Slurm's code, as squeue prints it.
std::string_view to_string(Reason reason);

}  // namespace twinrack
