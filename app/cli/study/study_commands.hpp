#pragma once

#include <optional>
#include <string>

#include "model/formats/scene_file.hpp"

namespace twinrack::cli {

struct StudyOptions {
  /// The study, and changes to its scene. For `compare`: the first run, and the settings of the second.
  SceneOptions scene;
  std::string second;  ///< Of `compare`. Empty for the first again.
  std::optional<int> replicas, workers;
  std::string out;
  bool redraw = false, json = false, progress = false;

  bool slurm = false;
  std::string sbatch;
  int share = 0, shares = 0;  ///< In a task of the job array.
};

void compare_command(const StudyOptions& options);
void sweep_command(const StudyOptions& options);
void plan_command(const StudyOptions& options);

}  // namespace twinrack::cli
