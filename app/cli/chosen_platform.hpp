#pragma once

#include <string>
#include <vector>

#include "model/cluster/cluster.hpp"

namespace twinrack::cli {

/// `--platform` and `--set`, for commands that need no scene.
struct PlatformOptions {
  std::string platform;               ///< A file or a bundled name; empty for the default.
  std::vector<std::string> settings;  ///< "KEY=VALUE"
};

/// Prints its notes. Throws InputError.
Cluster chosen_platform(const PlatformOptions& options);

}  // namespace twinrack::cli
