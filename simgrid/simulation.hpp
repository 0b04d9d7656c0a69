#pragma once

#include "model/run/playout.hpp"

namespace twinrack {

/// Begins to load SimGrid on another thread. Its two dozen libraries take as long as reading a year's log, so a command
/// that will simulate calls this first, and the others never pay for them.
void start_loading_simgrid();
/// Waits for that, after which the other thread is gone.
void finish_loading_simgrid();

/// SimGrid as the machine, for one playout in a process.
Stage simgrid_stage(const ProgressCallback& progress = {});

/// Runs a scene on SimGrid's clock until nothing more can happen. Once per process: SimGrid allows one engine.
Run simulate(Scene scene, const ProgressCallback& progress = {});

}  // namespace twinrack
