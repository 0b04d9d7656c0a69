#pragma once

#include <cmath>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>

#include <fmt/core.h>

namespace twinrack::test {

/// Writes jobs in SWF for 10,000 nodes of 16 cores: most take a node or half of one, and a few hundreds. At a `pace` of
/// 1 they keep the nodes full, and at 3 two thirds of them pile up in the queue.
inline std::string write_large_log(const std::filesystem::path& file, int jobs, double pace = 1) {
  std::mt19937 random(1);
  const auto up_to = [&](unsigned most) { return 1 + random() % most; };
  std::ofstream log(file);
  log << "; MaxNodes: 10000\n; MaxProcs: 160000\n";
  double submit = 0;
  for (int job = 1; job <= jobs; ++job) {
    const auto kind = up_to(100);
    const auto cpus = kind <= 20 ? 8 : kind <= 75 ? 16 : kind <= 98 ? 16 * up_to(8) : 16 * up_to(200);
    const auto runtime = 60 * up_to(240);
    submit += 2.8 / pace * (1 + 0.5 * std::sin(submit / 13'751));
    log << fmt::format("{0} {1:.0f} 0 {2} {3} -1 -1 {3} {4} -1 1 {5} {6} -1 -1 -1 -1 -1\n", job, submit, runtime, cpus,
                       runtime * up_to(3), up_to(500), up_to(12));
  }
  return file;
}

}  // namespace twinrack::test
