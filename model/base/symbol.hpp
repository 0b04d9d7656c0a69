#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace twinrack {

/// Text stored once for the life of the process. A million jobs name the same few users and partitions, so they hold
/// these instead of strings: 4 bytes, compared and hashed by number. Safe to create and read on any thread.
class Symbol {
public:
  Symbol() = default;
  explicit Symbol(std::string_view text);

  const std::string& str() const;
  bool empty() const { return number_ == 0; }
  bool operator==(const Symbol&) const = default;
  /// From 1 as texts are first met, so it can differ from process to process: never let its order reach a result.
  std::uint32_t number() const { return number_; }
  /// Different for every text, and spread over all bits.
  std::size_t hash() const { return number_ * 0x9e37'79b9'7f4a'7c15U; }

private:
  std::uint32_t number_ = 0;
};

}  // namespace twinrack

template <>
struct std::hash<twinrack::Symbol> {
  std::size_t operator()(twinrack::Symbol symbol) const noexcept { return symbol.number(); }
};
