#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/units.hpp"

namespace twinrack {

struct ProcessResult {
  std::string failure;  ///< Empty if it exited with 0. Otherwise such as "mpirun exited with status 1".
  bool timed_out = false;
  std::string output, errors;  ///< The first `most_output` bytes of each.
};

/// Runs `command`, whose first word is a path or is looked for on PATH, with no shell, no input and no terminal.
/// `environment` is added to ours. It gets SIGTERM at the timeout, or if this thread dies; whatever is left of its
/// process group is killed before this returns.
ProcessResult run_process(const std::vector<std::string>& command, Seconds timeout,
                          const std::map<std::string, std::string>& environment = {},
                          std::size_t most_output = 1 << 20);

/// Where a program or library of our own is: in ../lib/twinrack from the running program.
std::filesystem::path helper_path(std::string_view name);

}  // namespace twinrack
