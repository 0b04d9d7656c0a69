#pragma once

#include <cstddef>
#include <functional>

#include "model/run/run.hpp"
#include "model/run/scene.hpp"

namespace twinrack {

/// The simulated time of a run.
class Clock {
public:
  virtual ~Clock() = default;
  /// Moves on to `moment`, and gives the time that it then is.
  virtual Seconds advance_to(Seconds moment) = 0;
};

/// Called once, as late as can be.
using ClockSource = std::function<Clock&(const Cluster&)>;

/// Called every few thousand events with the jobs submitted so far and the simulated time.
using ProgressCallback = std::function<void(std::size_t submitted, std::size_t total, Seconds now)>;

/// Plays a scene until nothing more can happen: submits its jobs, gives its commands, and runs what the scheduler
/// starts. See Scheduler::Options for `exhaustive`.
Run play_out(Scene scene, const ClockSource& start_clock, const ProgressCallback& progress = {},
             bool exhaustive = false);

}  // namespace twinrack
