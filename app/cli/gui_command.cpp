#include <cerrno>
#include <filesystem>
#include <system_error>

#include <fmt/core.h>
#include <unistd.h>

#include "app/cli/commands.hpp"

namespace twinrack::cli {

void gui_command(std::vector<std::string> arguments) {
  std::string program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("twinrack-gui");
  std::vector<char*> argv{program.data()};
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  execv(program.c_str(), argv.data());
  const std::error_code cause(errno, std::generic_category());
  throw std::runtime_error(fmt::format("cannot start {}: {}. Install the package twinrack-gui, or run `./dev build`",
                                       program, cause.message()));
}

}  // namespace twinrack::cli
