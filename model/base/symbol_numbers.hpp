#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "model/base/symbol.hpp"

namespace twinrack {

/// Numbers Symbols in the order they are first met. The empty Symbol is 0.
class SymbolNumbers {
public:
  std::uint32_t operator[](Symbol symbol) {
    if (symbol.empty()) return 0;
    Entry& entry = recent_[symbol.hash() / alignof(std::max_align_t) % recent_count];
    if (entry.symbol != symbol) [[unlikely]]
      entry = {symbol, look_up(symbol)};
    return entry.number;
  }

  /// By number.
  const std::vector<Symbol>& symbols() const { return symbols_; }

private:
  struct Entry {
    Symbol symbol;
    std::uint32_t number = 0;
  };
  static constexpr std::size_t recent_count = 2'048;

  [[gnu::noinline]] std::uint32_t look_up(Symbol symbol) {
    const auto [found, is_new] = numbers_.try_emplace(symbol, static_cast<std::uint32_t>(symbols_.size()));
    if (is_new) symbols_.push_back(symbol);
    return found->second;
  }

  /// Writers ask several times for each job, and the map's division and pointer chase would be most of their time.
  std::vector<Entry> recent_{recent_count};
  std::unordered_map<Symbol, std::uint32_t> numbers_;
  std::vector<Symbol> symbols_{Symbol()};
};

}  // namespace twinrack
