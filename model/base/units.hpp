#pragma once

#include <cstdint>
#include <limits>

namespace twinrack {

/// A number that carries its unit in its type, so that seconds cannot be added to bytes.
template <class Unit, class Number = double>
struct Quantity {
  Number value{};

  constexpr Quantity& operator+=(Quantity other) {
    value += other.value;
    return *this;
  }
  constexpr Quantity& operator-=(Quantity other) {
    value -= other.value;
    return *this;
  }
  friend constexpr Quantity operator+(Quantity a, Quantity b) { return a += b; }
  friend constexpr Quantity operator-(Quantity a, Quantity b) { return a -= b; }
  friend constexpr Quantity operator*(Quantity a, Number factor) { return {a.value * factor}; }
  friend constexpr Quantity operator/(Quantity a, Number divisor) { return {a.value / divisor}; }
  friend constexpr Number operator/(Quantity a, Quantity b) { return a.value / b.value; }

  // Spelt out because GCC 12 compiles <=> on doubles to several branches, and the scheduler compares times all day.
  friend constexpr bool operator==(Quantity a, Quantity b) { return a.value == b.value; }
  friend constexpr bool operator<(Quantity a, Quantity b) { return a.value < b.value; }
  friend constexpr bool operator>(Quantity a, Quantity b) { return a.value > b.value; }
  friend constexpr bool operator<=(Quantity a, Quantity b) { return a.value <= b.value; }
  friend constexpr bool operator>=(Quantity a, Quantity b) { return a.value >= b.value; }
};

/// A duration, or a moment counted from the scene's time 0.
using Seconds = Quantity<struct SecondsUnit>;
/// Slurm's unit of memory, which it calls MB.
using Mebibytes = Quantity<struct MebibytesUnit, std::int64_t>;
using Bytes = Quantity<struct BytesUnit>;
using BytesPerSecond = Quantity<struct BytesPerSecondUnit>;
using FlopsPerSecond = Quantity<struct FlopsPerSecondUnit>;
using Flops = Quantity<struct FlopsUnit>;
using Watts = Quantity<struct WattsUnit>;
using Joules = Quantity<struct JoulesUnit>;

constexpr Seconds operator/(Bytes amount, BytesPerSecond rate) { return {amount.value / rate.value}; }
constexpr Seconds operator/(Flops amount, FlopsPerSecond rate) { return {amount.value / rate.value}; }
constexpr Bytes operator*(BytesPerSecond rate, Seconds time) { return {rate.value * time.value}; }
constexpr Flops operator*(FlopsPerSecond rate, Seconds time) { return {rate.value * time.value}; }
constexpr Joules operator*(Watts power, Seconds time) { return {power.value * time.value}; }

/// A moment that does not come, or a duration without limit.
inline constexpr Seconds never{std::numeric_limits<double>::infinity()};
inline constexpr Seconds minute{60};
inline constexpr Seconds hour{3'600};
inline constexpr Seconds day{86'400};
inline constexpr Seconds week{604'800};

/// From `from` up to, but not including, `to`.
struct Interval {
  Seconds from;
  Seconds to = never;

  constexpr bool contains(Seconds moment) const { return from <= moment && moment < to; }
  constexpr bool overlaps(Interval other) const { return from < other.to && other.from < to; }
};

}  // namespace twinrack
