#pragma once

#include <cstddef>
#include <functional>

#include "model/run/run.hpp"
#include "model/run/scene.hpp"

namespace twinrack {

/// Called every few thousand events with the jobs submitted so far and the simulated time.
using ProgressCallback = std::function<void(std::size_t submitted, std::size_t total, Seconds now)>;

/// Runs a scene on SimGrid's clock until nothing more can happen. Once per process: SimGrid allows one engine.
Run simulate(Scene scene, const ProgressCallback& progress = {});

}  // namespace twinrack
