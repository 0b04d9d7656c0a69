#include "model/base/input_error.hpp"

#include <fmt/core.h>

namespace twinrack {

std::string located(Location where, std::string_view message) {
  if (where.file.empty()) return std::string(message);
  if (where.line == 0) return fmt::format("{}: {}", where.file.str(), message);
  return fmt::format("{}:{}: {}", where.file.str(), where.line, message);
}

}  // namespace twinrack
