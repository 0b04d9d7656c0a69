#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include <fmt/format.h>

#include "model/base/input_error.hpp"
#include "model/base/text.hpp"
#include "model/scheduler/policy.hpp"

/// The values of --policy and --seed, for `twinrack` and `twinrack-gui` alike. Both throw InputError.
namespace twinrack {

inline Policy parse_policy(const std::string& name) {
  const auto* const found = std::ranges::find(policy_names, lowered(name));
  if (found == policy_names.end()) {
    throw InputError(
        {}, fmt::format("--policy: there is no policy '{}'; choose from {}", name, fmt::join(policy_names, ", ")));
  }
  return static_cast<Policy>(found - policy_names.begin());
}

/// CLI11 would read -1 as a huge number, and 010 as 8.
inline std::uint64_t parse_seed(const std::string& text) {
  const auto seed = to_number<std::uint64_t>(text);
  if (!seed) throw InputError({}, fmt::format("--seed is '{}', but it should be a whole number from 0", text));
  return *seed;
}

}  // namespace twinrack
