#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace twinrack {

/// Text stored once for the life of the process. A million jobs name the same few users and partitions, so they hold
/// these instead of strings: 8 bytes, compared and hashed by address. Safe to create and read on any thread.
class Symbol {
public:
  Symbol() = default;
  explicit Symbol(std::string_view text);

  const std::string& str() const;
  bool empty() const { return text_ == nullptr; }
  bool operator==(const Symbol&) const = default;
  /// Differs from process to process: never let the order of a hashed container reach a result.
  std::size_t hash() const { return std::hash<const void*>{}(text_); }

private:
  const std::string* text_ = nullptr;
};

}  // namespace twinrack

template <>
struct std::hash<twinrack::Symbol> {
  std::size_t operator()(twinrack::Symbol symbol) const noexcept { return symbol.hash(); }
};
