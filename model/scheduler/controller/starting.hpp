#pragma once

#include <cstdint>

#include "model/scheduler/controller/controller.hpp"

/// Finding room for a job at this moment, by preemption if need be.
namespace twinrack {

/// Whether any running job is one that the entry's partition or QOS outranks.
bool may_preempt(const Controller& controller, const Entry& entry);

/// How the entry may clear the job away; Off if it may not.
PreemptMode mode_against(const Controller& controller, const Entry& entry, const Running& job);

struct Victim {
  Running job;
  PreemptMode mode = PreemptMode::Off;
  std::span<const Share> shares;

  void release(Books& books) const {
    mode == PreemptMode::Suspend ? books.release_cores(shares) : books.release(shares);
  }
  void restore(Books& books) const { mode == PreemptMode::Suspend ? books.take_cores(shares) : books.take(shares); }
};

struct StartResult {
  bool left_queue = false;
  const Limit* limit = nullptr;  ///< Set if there was room, but the allocation would break a limit.
};

/// Starts the entry on some of `nodes`, if they have room. `placement` is scratch space.
StartResult try_start(Controller& controller, const Entry& entry, const NodeSet& nodes, StartedBy by,
                      Placement& placement);

}  // namespace twinrack
