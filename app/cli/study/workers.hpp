#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "model/base/units.hpp"

namespace twinrack::cli {

struct Reply {
  std::string bytes;
  std::string failure;  ///< What `work` threw, or how its process ended. Empty if it returned.
};

struct WorkerLimits {
  int at_once = 1;
  Seconds timeout = never;  ///< Of CPU time, so that a busy machine fails nothing.
};

/// Calls `work(i)` for each i below `count`, each in a copy of this process: SimGrid allows one engine in a process,
/// and a crash then loses one simulation. The copies die with this thread, which must be the only one.
/// `done` is called here, in the order that they finish.
void run_in_workers(std::size_t count, WorkerLimits limits, const std::function<std::string(std::size_t)>& work,
                    const std::function<void(std::size_t, Reply)>& done);

/// One for each CPU that this process may use, as far as the free memory holds simulations of so many jobs.
int workers_that_fit(std::size_t jobs);

}  // namespace twinrack::cli
