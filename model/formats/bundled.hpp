#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/input_error.hpp"

/// The platforms and scenes that come with twinrack, in ../share/twinrack from the running program.
namespace twinrack {

enum class Bundled : std::uint8_t { Platform, Scene, Lesson, Study };

inline constexpr std::string_view default_platform = "phoebe";
inline constexpr std::string_view default_scene = "phoebe-week";

/// In alphabetical order.
std::vector<std::string> bundled_names(Bundled kind);
std::optional<std::filesystem::path> find_bundled(Bundled kind, std::string_view name);

/// The file `name` in `folder` if there is one, or else the bundled file of that name. Throws InputError, listing the
/// bundled names, if there is neither.
std::filesystem::path find_file_or_bundled(Bundled kind, std::string_view name,
                                           const std::filesystem::path& folder = {}, Location where = {});

}  // namespace twinrack
