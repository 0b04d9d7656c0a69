#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <string_view>
#include <vector>

namespace twinrack {

/// A random number that belongs to a name, so that it stays the same when other users or nodes come and go.
inline std::uint64_t named_draw(std::uint64_t seed, std::string_view name, int purpose) {
  std::vector<std::uint32_t> words{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32U),
                                   static_cast<std::uint32_t>(purpose)};
  for (const char letter : name) words.push_back(static_cast<unsigned char>(letter));
  std::array<std::uint32_t, 2> halves{};
  std::seed_seq(words.begin(), words.end()).generate(halves.begin(), halves.end());
  return std::uint64_t{halves[0]} << 32U | halves[1];
}

}  // namespace twinrack
