#pragma once

#include <filesystem>
#include <string_view>

#include "model/run/run.hpp"

namespace twinrack {

/// The files of every run folder.
namespace run_file {
inline constexpr std::string_view scene = "scene.yaml";
inline constexpr std::string_view jobs = "jobs.csv";
inline constexpr std::string_view stream = "run.msgpack";
inline constexpr std::string_view summary = "summary.json";  ///< The last to arrive: without it, a run is not whole.
}  // namespace run_file

/// Whether `path` is a folder that `twinrack run --out` wrote, sound or not. Quick: nothing is read.
bool is_run_folder(const std::filesystem::path& path);

/// Throws InputError if `folder` is not a run folder, or is incomplete, damaged or of a later format.
Run open_run(const std::filesystem::path& folder);

}  // namespace twinrack
