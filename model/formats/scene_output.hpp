#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "model/formats/document.hpp"
#include "model/formats/scene_file.hpp"

/// A scene with what was done to it: as settings, as arguments, and as a file of its own.
namespace twinrack {

/// The setting that adds `item` to the scene's `jobs`, `events` or `measurements`.
std::string appending(std::string_view list, const Document& item);
/// The setting that has root give `command` at a time.
std::string event_setting(Seconds at, std::string_view command);
/// As a scene writes a time, without losing any of it.
std::string scene_time(Seconds at);

/// What follows `twinrack run`.
std::vector<std::string> arguments_of(const SceneOptions& options);

/// Throws InputError if save_scene would refuse the file.
void check_scene_output(const std::filesystem::path& file);
/// Writes one file that gives the same run, with the platform in it. Logs and scripts stay where they are, and are
/// named by relative paths. Only a scene that was saved this way is replaced. Throws InputError.
void save_scene(const SceneOptions& options, const std::filesystem::path& file);

}  // namespace twinrack
