#include "model/commands/scripts/shell_setup.hpp"

#include <algorithm>
#include <filesystem>

namespace twinrack {

const InstalledProgram* ShellSetup::find_program(std::span<const std::string> words) const {
  const InstalledProgram* best = nullptr;
  for (const InstalledProgram& program : programs) {
    if (program.name.size() > words.size() || (best != nullptr && best->name.size() >= program.name.size())) continue;
    if (std::ranges::equal(program.name, words.first(program.name.size()), {}, {}, name_in_home)) best = &program;
  }
  return best;
}

const Module* ShellSetup::find_module(std::string_view name) const {
  const auto found = std::find_if(modules.rbegin(), modules.rend(),
                                  [&](const Module& module) { return names_module(name, module.name); });
  return found == modules.rend() ? nullptr : &*found;
}

bool names_module(std::string_view wanted, std::string_view module) {
  return wanted == module || wanted == module.substr(0, module.find('/'));
}

std::string name_in_home(std::string_view path) {
  std::string name = std::filesystem::path(path).lexically_normal().string();
  constexpr std::string_view homes = "/home/";
  if (name.starts_with(homes) || name.starts_with("~/") || name == "~") {
    const std::size_t slash = name.find('/', name.starts_with('~') ? 0 : homes.size());
    name = slash == std::string::npos ? "" : name.substr(slash + 1);
  }
  if (name.size() > 1 && name.ends_with('/')) name.pop_back();
  return name == "." ? "" : name;
}

}  // namespace twinrack
