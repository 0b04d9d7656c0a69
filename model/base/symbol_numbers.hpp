#pragma once

#include <cstdint>
#include <vector>

#include "model/base/symbol.hpp"

namespace twinrack {

/// Numbers Symbols in the order they are first met. The empty Symbol is 0.
class SymbolNumbers {
public:
  std::uint32_t operator[](Symbol symbol) {
    if (symbol.empty()) return 0;
    if (symbol.number() >= numbers_.size()) numbers_.resize(symbol.number() + 1);
    std::uint32_t& number = numbers_[symbol.number()];
    if (number == 0) {
      number = static_cast<std::uint32_t>(symbols_.size());
      symbols_.push_back(symbol);
    }
    return number;
  }

  /// By number.
  const std::vector<Symbol>& symbols() const { return symbols_; }

private:
  std::vector<std::uint32_t> numbers_;  ///< By Symbol::number.
  std::vector<Symbol> symbols_{Symbol()};
};

}  // namespace twinrack
