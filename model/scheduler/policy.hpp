#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace twinrack {

/// Stored in runs by number: append only.
enum class Policy : std::uint8_t { Slurm, Fcfs, Easy, Conservative };

inline constexpr std::array<std::string_view, 4> policy_names{"slurm", "fcfs", "easy", "conservative"};

inline std::string_view to_string(Policy policy) { return policy_names.at(static_cast<std::size_t>(policy)); }

}  // namespace twinrack
