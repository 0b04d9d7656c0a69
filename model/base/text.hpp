#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace twinrack {

std::string_view trimmed(std::string_view text);
/// ASCII only, whatever the locale.
std::string lowered(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
/// Whether `word` is among the blank-separated `words`, in any letter case.
bool is_one_of(std::string_view word, std::string_view words);
/// The trimmed parts between any of `separators`, without the empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// The whole of `text` as a finite number.
template <class Number>
std::optional<Number> to_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  if constexpr (std::is_floating_point_v<Number>) {
    if (!std::isfinite(number)) return std::nullopt;
  }
  return number;
}

/// The remedy for an unknown word: "did you mean 'x'?" when a known one is near, or else the known ones.
std::string suggestion(std::string_view word, std::span<const std::string_view> known);

/// "1,234 jobs" or "1 job".
std::string counted(long long count, std::string_view noun);

}  // namespace twinrack
