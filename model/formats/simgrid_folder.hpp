#pragma once

#include <filesystem>

#include "model/formats/simgrid_xml.hpp"

namespace twinrack {

namespace simgrid_file {
inline constexpr const char* platform = "platform.xml";
inline constexpr const char* hosts = "hostfile";
}  // namespace simgrid_file

/// Writes both files or neither, and touches nothing else in `folder`. Throws InputError if it cannot be written to, or
/// holds a file of either name that twinrack did not write or that was changed since.
void write_simgrid_folder(const std::filesystem::path& folder, const Cluster& cluster, std::span<const SmpiHost> hosts);

}  // namespace twinrack
