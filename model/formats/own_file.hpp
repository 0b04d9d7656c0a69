#pragma once

#include <filesystem>
#include <string_view>

/// Single files that twinrack writes. Each kind carries a `mark` in its first kilobyte, and only such a file, or an
/// empty one, is ever replaced.
namespace twinrack {

/// Throws InputError if the file cannot be written, or holds something else.
void check_own_file(const std::filesystem::path& file, std::string_view mark);

/// Checks again, then puts all the bytes in place in one step. Faults of the disk throw std::system_error.
void write_own_file(const std::filesystem::path& file, std::string_view bytes, std::string_view mark);

}  // namespace twinrack
