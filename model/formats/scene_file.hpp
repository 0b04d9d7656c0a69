#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/run/scene.hpp"

namespace twinrack {

/// What the command line says of a scene. Each part that is given replaces the scene file's.
struct SceneOptions {
  std::string scene;     ///< A file, a run folder or a bundled name.
  std::string platform;  ///< A file or a bundled name.
  std::string workload;  ///< A log.
  std::vector<std::string> columns;
  std::vector<std::string> accounts;
  std::optional<Policy> policy;
  std::optional<std::uint64_t> seed;
  std::vector<std::string> settings;  ///< "KEY=VALUE"
};

/// Reads and checks everything a run needs. With no scene and no workload, the default scene. Throws InputError.
Scene load_scene(const SceneOptions& options);

}  // namespace twinrack
