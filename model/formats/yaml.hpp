#pragma once

#include <string>
#include <string_view>

#include "model/formats/document.hpp"

namespace twinrack {

/// Throws InputError for bad syntax, a repeated key, or nesting or aliases past the limits.
Document parse_yaml(std::string_view text, Symbol file);
std::string to_yaml(const Document& document);
/// On one line, without a line end, as the VALUE of a `--set`.
std::string to_yaml_line(const Document& document);

/// The VALUE of `--set KEY=VALUE`, read as YAML. Messages about any part of it name the option.
Document parse_option_value(std::string_view key, std::string_view value);

}  // namespace twinrack
