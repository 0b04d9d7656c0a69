#pragma once

#include <string>
#include <vector>

#include "model/work/work.hpp"

namespace twinrack {

struct KernelResult {
  std::string failure;  ///< Empty if it ran to its end and its answer passed its own check.
  bool timed_out = false;
  Seconds time;       ///< Of the timed part, on the slowest rank.
  double answer = 0;  ///< The same for any number of ranks and threads, up to rounding.
};

struct NativeOptions {
  Seconds timeout = minute * 10;
  std::vector<std::string> hosts;  ///< Empty for this machine alone.
};

/// Runs a checked call on real cores, through mpirun, or through srun inside a Slurm allocation. A kernel that fails,
/// hangs or cannot be started gives a `failure`, and leaves no process behind.
KernelResult run_native(const KernelCall& call, const NativeOptions& options = {});

}  // namespace twinrack
