#include "simgrid/launch/free_memory.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

namespace twinrack {

Bytes free_memory() {
  double least = std::numeric_limits<double>::infinity();
  std::ifstream summary("/proc/meminfo");
  for (std::string word; summary >> word;) {
    if (double kibibytes = 0; word == "MemAvailable:" && summary >> kibibytes) least = kibibytes * 1'024;
  }
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      std::ifstream file("/sys/fs/cgroup" / group / "memory.max");
      if (double limit = 0; file >> limit) least = std::min(least, limit);
      if (!group.has_relative_path()) break;
    }
  }
  return {least};
}

}  // namespace twinrack
