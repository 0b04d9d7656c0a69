#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "model/formats/document.hpp"
#include "model/formats/field.hpp"
#include "model/formats/scene_file.hpp"

namespace twinrack {

/// An entry of `set`, or a `--set`, that is meant for the platform.
struct PlatformSetting {
  std::string key, value;
  Location where;
};

/// A scene as written, with the command line laid over it. Nothing that it names has been read yet.
struct SceneSource {
  /// Without `set`. A `workload`, if there is one, is a map.
  Document root = Document::map();
  std::filesystem::path file;  ///< Empty if there is no scene file.
  std::vector<PlatformSetting> platform_settings;
  std::vector<std::string> notes;

  Field operator[](std::string_view key) const { return Field(root)[key]; }
  /// What a path in `field` is relative to: the scene's folder, or the working folder if it came from an option.
  std::filesystem::path folder_of(const Field& field) const;
  /// The file that `field` names. Throws InputError, with the line that names it, if there is none.
  std::filesystem::path existing_file(const Field& field) const;
};

/// The keys that make a scene file a study too. As a scene, it is read without them.
inline constexpr auto study_keys =
    std::to_array<std::string_view>({"scene", "vary", "variants", "replicas", "redraw", "timeout", "targets", "prices",
                                     "policies", "budget", "power_cap", "growth", "growth_of", "years", "tries"});
bool is_study(const Document& root);
std::span<const std::string_view> scene_key_names();

/// Each KEY and VALUE of a map like `set`. `{nodes: {n: {count: 24}}}` is `nodes.n.count: 24`, and changes that alone.
void for_each_setting(const Field& map, const std::function<void(const std::string&, const Field&)>& visit,
                      const std::string& prefix = "");

SceneSource read_scene_source(const SceneOptions& options);
/// One more "KEY=VALUE".
void apply_setting(SceneSource& source, std::string_view setting);
/// As load_scene, but without `resolved_yaml`. Reading and writing YAML is most of what a long list of jobs costs.
Scene load_unresolved_scene(SceneSource source);

/// Notes a file that the resolved scene needs, and gives its name there. It keeps its own name, in a folder `inputs`.
std::string add_input(Scene& scene, const std::filesystem::path& source);

}  // namespace twinrack
