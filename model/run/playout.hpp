#pragma once

#include <cstddef>
#include <functional>

#include "model/run/programs.hpp"
#include "model/run/run.hpp"
#include "model/run/scene.hpp"

namespace twinrack {

/// Called every few thousand events with the jobs submitted so far and the simulated time.
using ProgressCallback = std::function<void(std::size_t submitted, std::size_t total, Seconds now)>;

/// What a scene is played on.
struct Stage {
  MachineSource start_machine;
  RunOnRealCores measure;  ///< Needed only for kernels in the loop that the scene has no measurement of.
  ProgressCallback progress;
  bool exhaustive = false;                ///< See Scheduler::Options.
  std::function<bool(Seconds)> stops_at;  ///< If given, is asked before each moment whether to end the run instead.
};

/// Plays a scene until nothing more can happen: submits its jobs, gives its commands, and runs what the scheduler
/// starts.
Run play_out(Scene scene, const Stage& stage);

}  // namespace twinrack
