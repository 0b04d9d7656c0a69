#pragma once

#include <filesystem>
#include <vector>

namespace twinrack {

/// The folder of our control group and of each above it, where a container or Slurm sets its limits. Version 2 only.
std::vector<std::filesystem::path> own_cgroups();

}  // namespace twinrack
