#pragma once

#include <string>
#include <string_view>

#include "model/formats/document.hpp"

namespace twinrack {

/// Throws InputError for bad syntax, a repeated key, or nesting or aliases past the limits.
Document parse_yaml(std::string_view text, Symbol file);
std::string to_yaml(const Document& document);

}  // namespace twinrack
