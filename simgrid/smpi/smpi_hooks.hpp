#pragma once

#include "model/base/units.hpp"

namespace twinrack::kernel {

/// Waits while one of this rank's threads moves bytes to or from the node's memory, which all its ranks share.
void stream_on_one_core(Bytes amount);

}  // namespace twinrack::kernel
