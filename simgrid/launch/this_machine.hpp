#pragma once

#include "model/calibration/machine.hpp"

namespace twinrack {

/// From hwloc, without the cores that an allocation, taskset or a container's quota keeps from us.
Machine this_machine();

}  // namespace twinrack
