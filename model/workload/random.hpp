#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <span>

namespace twinrack {

/// Draws that are the same with every compiler and library: the standard fixes mt19937_64, but neither its
/// distributions nor the last bit of exp and log.
class Random {
public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// From 0 up to, but not including, 1.
  double unit() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
  bool chance(double probability) { return unit() < probability; }
  std::size_t below(std::size_t count) { return engine_() % count; }

  template <class Value>
  Value one_of(std::initializer_list<Value> values) {
    return std::data(values)[below(values.size())];
  }

  /// An index, given the running totals of the weights.
  std::size_t weighted(std::span<const double> totals) {
    const auto found = std::ranges::upper_bound(totals.first(totals.size() - 1), unit() * totals.back());
    return static_cast<std::size_t>(found - totals.begin());
  }

  /// Nearly log-normal around 1, with a standard deviation of `doublings`. It never strays past three of them.
  double factor(double doublings) {
    double sum = -1.5;
    for (int i = 0; i < 3; ++i) sum += unit();
    const double power = 2 * sum * doublings;
    return std::ldexp(1 + power - std::floor(power), static_cast<int>(std::floor(power)));
  }

private:
  std::mt19937_64 engine_;
};

}  // namespace twinrack
