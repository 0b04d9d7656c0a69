#pragma once

#include <cstdint>

#include "model/formats/text_file.hpp"

namespace twinrack {

enum class InputKind : std::uint8_t { Platform, Accounts, Scene, Script, Log };

/// By content, whatever the file is called. What is nothing else is taken for a log, whose reader says what is amiss.
InputKind kind_of(const TextFile& file);

/// A file of any kind: whole, or only opened if it is a log, which may be larger than memory.
TextFile read_input(const std::filesystem::path& path);

}  // namespace twinrack
