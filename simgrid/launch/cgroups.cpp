#include "simgrid/launch/cgroups.hpp"

#include <fstream>
#include <string>

namespace twinrack {

std::vector<std::filesystem::path> own_cgroups() {
  std::vector<std::filesystem::path> folders;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    folders.emplace_back("/sys/fs/cgroup");
    for (const std::filesystem::path& name : std::filesystem::path(line.substr(4)))
      folders.push_back(folders.back() / name);
  }
  return folders;
}

}  // namespace twinrack
