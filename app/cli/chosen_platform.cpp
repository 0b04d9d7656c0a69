#include "app/cli/chosen_platform.hpp"

#include "app/cli/terminal.hpp"
#include "model/formats/bundled.hpp"
#include "model/formats/platform.hpp"
#include "model/formats/scene_source.hpp"

namespace twinrack::cli {

Cluster chosen_platform(const PlatformOptions& options) {
  const std::filesystem::path file = options.platform.empty()
                                         ? find_bundled(Bundled::Platform, default_platform).value_or(default_platform)
                                         : find_file_or_bundled(Bundled::Platform, options.platform);
  std::vector<std::string> notes;
  Document platform = read_platform(read_text_file(file), notes);
  SceneSource source;
  for (const std::string& setting : options.settings) {
    apply_setting(source, setting);
    if (!source.root.children.empty())
      throw InputError({Symbol("--set " + setting)}, "this is a value of a scene; here only the platform's can be set");
  }
  for (const PlatformSetting& setting : source.platform_settings)
    set_platform_value(platform, setting.key, setting.value);
  Cluster cluster = build_cluster(platform, notes);
  print_notes(notes);
  return cluster;
}

}  // namespace twinrack::cli
