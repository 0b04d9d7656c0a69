#include "simgrid/launch/free_memory.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

#include "simgrid/launch/cgroups.hpp"

namespace twinrack {

Bytes free_memory() {
  double least = std::numeric_limits<double>::infinity();
  std::ifstream summary("/proc/meminfo");
  for (std::string word; summary >> word;) {
    if (double kibibytes = 0; word == "MemAvailable:" && summary >> kibibytes) least = kibibytes * 1'024;
  }
  for (const std::filesystem::path& group : own_cgroups()) {
    std::ifstream file(group / "memory.max");
    if (double limit = 0; file >> limit) least = std::min(least, limit);
  }
  return {least};
}

}  // namespace twinrack
