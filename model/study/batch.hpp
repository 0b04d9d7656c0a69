#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/formats/scene_file.hpp"
#include "model/study/sample.hpp"

namespace twinrack::study {

/// How the replicas of a study are made and measured.
struct Method {
  int replicas = 5;
  bool redraw = true;  ///< See load_replica.
  /// Whether the jobs are the generator's, so that each seed gives other ones.
  bool generated = false;
  std::vector<Target> targets;
  bool by_owner = false;  ///< See change_between.

  bool draws_new_jobs() const { return redraw && generated; }
};

/// Simulations that can run side by side: each replica of a baseline, and of each variant against it.
struct Batch {
  std::string stage;  ///< For progress: "confirming the choice".
  Method method;
  SceneOptions baseline;
  std::vector<SceneOptions> variants;
  int first_replica = 0;
};

struct Samples {
  std::vector<Sample> replicas;
  std::string failure;  ///< Of the first replica that failed. Then `replicas` is empty.
};

struct Played {
  Samples baseline;
  std::vector<Samples> variants;
};

/// Carries out a batch: on this machine's cores, or as a Slurm job array.
using Player = std::function<Played(const Batch&)>;

inline SceneOptions with_settings(SceneOptions scene, const std::vector<std::string>& settings) {
  scene.settings.insert(scene.settings.end(), settings.begin(), settings.end());
  return scene;
}

}  // namespace twinrack::study
