#pragma once

#include <chrono>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "model/base/units.hpp"

namespace twinrack::test {

using Command = std::vector<std::string>;

struct Cost {
  Seconds wall, cpu;
  long peak_mb = 0;
};

inline Seconds seconds_of(timeval time) {
  return {static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6};
}

/// Runs it to its end, with its output thrown away.
inline Cost cost_of(Command command) {
  std::vector<char*> argv;
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);
  posix_spawn_file_actions_t silence;
  posix_spawn_file_actions_init(&silence);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&silence, stream, "/dev/null", O_WRONLY, 0);
  }
  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  int status = -1;
  rusage usage{};
  if (posix_spawnp(&child, argv[0], &silence, nullptr, argv.data(), environ) == 0) wait4(child, &status, 0, &usage);
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  posix_spawn_file_actions_destroy(&silence);
  if (status != 0) throw std::runtime_error(fmt::format("this failed: {}", fmt::join(command, " ")));
  return {{wall.count()}, seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime), usage.ru_maxrss / 1'024};
}

inline std::string built_twinrack() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../bin/twinrack";
}

}  // namespace twinrack::test
