#include "app/cli/chosen_platform.hpp"

#include <fmt/core.h>

#include "app/cli/terminal.hpp"
#include "model/base/text.hpp"
#include "model/formats/bundled.hpp"
#include "model/formats/platform.hpp"

namespace twinrack::cli {

Cluster chosen_platform(const PlatformOptions& options) {
  const std::filesystem::path file = options.platform.empty()
                                         ? find_bundled(Bundled::Platform, default_platform).value_or(default_platform)
                                         : find_file_or_bundled(Bundled::Platform, options.platform);
  std::vector<std::string> notes;
  Document platform = read_platform(read_text_file(file), notes);
  for (const std::string_view setting : options.settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos) {
      throw InputError({Symbol(fmt::format("--set {}", setting))}, "write KEY=VALUE, such as nodes.n.count=24");
    }
    constexpr std::string_view prefix = "platform.";
    std::string_view key = trimmed(setting.substr(0, equals));
    if (lowered(key).starts_with(prefix)) key.remove_prefix(prefix.size());
    set_platform_value(platform, key, setting.substr(equals + 1));
  }
  Cluster cluster = build_cluster(platform, notes);
  print_notes(notes);
  return cluster;
}

}  // namespace twinrack::cli
