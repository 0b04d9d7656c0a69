#pragma once

#include <filesystem>
#include <string_view>

/// Where `twinrack calibrate --out` writes.
namespace twinrack {

/// Throws InputError if the file cannot be written, or holds something that calibrate did not write.
void check_platform_output(const std::filesystem::path& file);

/// Checks again, then puts the whole text in place in one step. Faults of the disk throw std::system_error.
void write_platform_output(const std::filesystem::path& file, std::string_view text);

}  // namespace twinrack
