#pragma once

#include <optional>
#include <string>

#include "model/analysis/summary.hpp"
#include "model/formats/scene_file.hpp"
#include "model/run/run.hpp"
#include "model/run/scene.hpp"

namespace twinrack::cli {

struct Outcome {
  Run run;
  Summary summary;
};

/// Simulates with progress and notes on standard error, and saves the run in `out` if that is given.
Outcome simulate_scene(Scene scene, const std::optional<std::string>& out);

/// Whether `options` only name a scene.
bool changes_nothing(const SceneOptions& options);

/// The saved run, if `options` name a run folder and change nothing, and no other is to be saved. Otherwise simulates.
Run open_or_simulate(const SceneOptions& options, const std::optional<std::string>& out = {});

}  // namespace twinrack::cli
