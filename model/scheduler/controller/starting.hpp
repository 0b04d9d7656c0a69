#pragma once

#include <cstdint>

#include "model/scheduler/controller/controller.hpp"

/// Finding room for a job at this moment, by preemption if need be.
namespace twinrack {

/// Whether any running job is one that the entry's partition or QOS outranks.
bool may_preempt(const Controller& controller, const Entry& entry);

/// Gives back to `future` what preemption would free, of the running jobs from position `first` on.
void release_preemptable(const Controller& controller, const Entry& entry, Books& future, std::size_t first);

struct StartResult {
  bool left_queue = false;
  const Limit* limit = nullptr;  ///< Set if there was room, but the allocation would break a limit.
};

/// Starts the entry on some of `nodes`, if they have room. `placement` is scratch space.
StartResult try_start(Controller& controller, const Entry& entry, const NodeSet& nodes, StartedBy by,
                      Placement& placement);

}  // namespace twinrack
