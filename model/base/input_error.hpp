#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "model/base/symbol.hpp"

namespace twinrack {

/// Where a value came from: a file and line, or the option that set it.
struct Location {
  Symbol file;
  int line = 0;  ///< From 1; 0 for the whole file.
};

/// "FILE:LINE: MESSAGE", without the parts that are not known.
std::string located(Location where, std::string_view message);

/// A fault in what the user gave us, which ends a command with status 2. The message gives the cause and the remedy.
class InputError : public std::runtime_error {
public:
  InputError(Location where, std::string_view message) : std::runtime_error(located(where, message)) {}
};

}  // namespace twinrack
