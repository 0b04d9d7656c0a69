#pragma once

#include "model/run/playout.hpp"

namespace twinrack {

/// Runs a scene on SimGrid's clock until nothing more can happen. Once per process: SimGrid allows one engine.
Run simulate(Scene scene, const ProgressCallback& progress = {});

}  // namespace twinrack
