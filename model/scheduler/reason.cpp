#include "model/scheduler/reason.hpp"

#include <array>

namespace twinrack {

std::string_view to_string(Reason reason) {
  static constexpr std::array<std::string_view, static_cast<std::size_t>(Reason::CancelledInLog) + 1> codes{
      "None",
      "Resources",
      "Priority",
      "Dependency",
      "DependencyNeverSatisfied",
      "BeginTime",
      "JobHeldUser",
      "JobHeldAdmin",
      "JobArrayTaskLimit",
      "Reservation",
      "ReqNodeNotAvail",
      "PartitionTimeLimit",
      "PartitionNodeLimit",
      "PartitionConfig",
      "PartitionDown",
      "PartitionInactive",
      "Limit",
      "CancelledInLog"};
  return codes.at(static_cast<std::size_t>(reason));
}

}  // namespace twinrack
