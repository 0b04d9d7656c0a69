#pragma once

#include <algorithm>
#include <string>

#include "model/base/text.hpp"

namespace twinrack {

/// Turns text into a cell, in place.
inline void make_csv_cell(std::string& text) {
  // Spreadsheets run a cell that begins so as a formula, even in quotes, but not after an apostrophe.
  const std::string_view start = trimmed(text);
  if (!start.empty() && (start[0] == '=' || start[0] == '+' || start[0] == '-' || start[0] == '@')) {
    text.insert(0, 1, '\'');
  }
  // Some spreadsheets split at semicolons and tabs as well.
  const auto needs_quotes = [](char c) { return c == ',' || c == '"' || c == ';' || (c >= '\t' && c <= '\r'); };
  if (std::ranges::none_of(text, needs_quotes)) return;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  text = std::move(quoted) + '"';
}

inline std::string csv_cell(std::string text) {
  make_csv_cell(text);
  return text;
}

}  // namespace twinrack
