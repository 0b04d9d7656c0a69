#include "model/base/slurm_time.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include <fmt/core.h>

#include "model/base/text.hpp"

namespace twinrack {

std::optional<Seconds> parse_slurm_duration(std::string_view text) {
  if (text == "-1" || equal_ignoring_case(text, "UNLIMITED") || equal_ignoring_case(text, "INFINITE")) return never;

  Seconds total;
  const std::size_t dash = text.find('-');
  const bool has_days = dash != std::string_view::npos;
  if (has_days) {
    const auto days = to_number<std::uint32_t>(text.substr(0, dash));
    if (!days) return std::nullopt;
    total = day * *days;
    text.remove_prefix(dash + 1);
    if (text.empty()) return total;
  }
  const auto colons = std::ranges::count(text, ':');
  if (colons > 2) return std::nullopt;

  constexpr std::array units{hour, minute, Seconds{1}};
  for (std::size_t unit = has_days || colons == 2 ? 0 : 1;; ++unit) {
    const std::size_t colon = text.find(':');
    const auto count = to_number<std::uint32_t>(text.substr(0, colon));
    if (!count) return std::nullopt;
    total += units[unit] * *count;
    if (colon == std::string_view::npos) return total;
    text.remove_prefix(colon + 1);
  }
}

std::optional<Seconds> parse_slurm_time_limit(std::string_view text) {
  const auto duration = parse_slurm_duration(text);
  if (!duration) return std::nullopt;
  return minute * std::ceil(*duration / minute);
}

std::string format_slurm_duration(Seconds duration) {
  constexpr Seconds longest{1e18};
  if (duration >= longest) return "UNLIMITED";
  if (!(duration >= Seconds{})) return "INVALID";
  const auto seconds = static_cast<std::int64_t>(duration.value);
  const std::int64_t days = seconds / 86'400;
  const std::string clock = fmt::format("{:02}:{:02}:{:02}", seconds / 3'600 % 24, seconds / 60 % 60, seconds % 60);
  return days > 0 ? fmt::format("{}-{}", days, clock) : clock;
}

}  // namespace twinrack
