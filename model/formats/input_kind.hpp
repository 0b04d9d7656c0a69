#pragma once

#include <cstdint>

#include "model/formats/text_file.hpp"

namespace twinrack {

enum class InputKind : std::uint8_t { Platform, Accounts, Scene, Script, Log };

/// By content, whatever the file is called. What is nothing else is taken for a log, whose reader says what is amiss.
InputKind kind_of(const TextFile& file);

}  // namespace twinrack
