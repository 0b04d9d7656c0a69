#include "model/base/quantity_text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include <fmt/core.h>

#include "model/base/slurm_time.hpp"
#include "model/base/text.hpp"

namespace twinrack {
namespace {

/// Far above anything real, and safe to add up and to turn into an integer.
constexpr double largest_count = 1e12;
constexpr double largest_amount = 1e24;

/// Takes a number that is not negative, and the blanks after it, from the front of `text`.
std::optional<double> take_number(std::string_view& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || !std::isfinite(number) || std::signbit(number)) return std::nullopt;
  text = trimmed(text.substr(end - text.data()));
  return number;
}

bool take_suffix(std::string_view& text, std::string_view suffix) {
  if (text.size() < suffix.size() || !equal_ignoring_case(text.substr(text.size() - suffix.size()), suffix))
    return false;
  text.remove_suffix(suffix.size());
  return true;
}

/// What "", "k", "G" or "Gi" multiplies by.
std::optional<double> multiplier(std::string_view prefix, double base) {
  if (prefix.empty()) return 1;
  if (take_suffix(prefix, "i")) base = 1'024;
  const std::size_t power = prefix.size() == 1 ? std::string_view("kmgtpe").find(lowered(prefix)) : std::string::npos;
  if (power == std::string::npos) return std::nullopt;
  double factor = base;
  for (std::size_t step = 0; step < power; ++step) factor *= base;
  return factor;
}

/// A number and its unit, which `scale_of` turns into a factor.
template <class Amount, class ScaleOf>
std::optional<Amount> parse_amount(std::string_view text, ScaleOf scale_of) {
  text = trimmed(text);
  const auto number = take_number(text);
  if (!number) return std::nullopt;
  if (text.empty()) return *number == 0 ? std::optional(Amount{}) : std::nullopt;
  const std::optional<double> scale = scale_of(text);
  if (!scale || *number * *scale > largest_amount) return std::nullopt;
  return Amount{*number * *scale};
}

std::optional<Bytes> parse_size(std::string_view text, double base) {
  return parse_amount<Bytes>(text, [base](std::string_view unit) {
    take_suffix(unit, "B");
    return multiplier(unit, base);
  });
}

/// As a fraction, so that "1.2us" is the double nearest to 1.2e-6.
struct TimeUnit {
  std::string_view names;
  double seconds;
  double per = 1;
};

std::optional<Seconds> in_time_unit(double number, std::string_view name) {
  static constexpr std::array<TimeUnit, 8> units{{{" s sec secs second seconds ", 1},
                                                  {" m min mins minute minutes ", minute.value},
                                                  {" h hr hrs hour hours ", hour.value},
                                                  {" d day days ", day.value},
                                                  {" w wk week weeks ", week.value},
                                                  {" ms ", 1, 1e3},
                                                  {" us µs μs ", 1, 1e6},
                                                  {" ns ", 1, 1e9}}};
  const std::string word = " " + lowered(name) + " ";
  for (const TimeUnit& unit : units) {
    if (unit.names.find(word) != std::string_view::npos) return Seconds{number * unit.seconds / unit.per};
  }
  return std::nullopt;
}

std::optional<Seconds> parse_sum_of_durations(std::string_view text) {
  Seconds total;
  do {
    const auto number = take_number(text);
    if (!number) return std::nullopt;
    const std::string_view unit = text.substr(0, text.find_first_of("0123456789. "));
    const auto part = in_time_unit(*number, unit);
    if (!part) return std::nullopt;
    total += *part;
    text = trimmed(text.substr(unit.size()));
  } while (!text.empty());
  return total;
}

}  // namespace

std::optional<Seconds> parse_duration(std::string_view text) {
  text = trimmed(text);
  if (to_number<double>(text) == 0.0) return Seconds{};
  // "10:30" is left out: it could be hours or minutes.
  const bool is_clock =
      std::ranges::count(text, ':') == 2 ||
      (text.find('-') != std::string_view::npos && text.find_first_not_of("0123456789-:") == std::string_view::npos);
  const auto duration = is_clock ? parse_slurm_duration(text) : parse_sum_of_durations(text);
  return duration && duration->value <= largest_count ? duration : std::nullopt;
}

std::optional<Mebibytes> parse_memory(std::string_view text) {
  const auto bytes = parse_size(text, 1'024);
  if (!bytes) return std::nullopt;
  const double mebibytes = std::ceil(bytes->value / (1 << 20));
  if (mebibytes > largest_count) return std::nullopt;
  return Mebibytes{static_cast<std::int64_t>(mebibytes)};
}

std::optional<Bytes> parse_bytes(std::string_view text) { return parse_size(text, 1'000); }

std::optional<BytesPerSecond> parse_bandwidth(std::string_view text) {
  return parse_amount<BytesPerSecond>(text, [](std::string_view unit) -> std::optional<double> {
    if (!take_suffix(unit, "/s") && !take_suffix(unit, "ps")) return std::nullopt;
    const bool in_bytes = unit.ends_with('B');
    if (!take_suffix(unit, "bit") && !take_suffix(unit, "b")) return std::nullopt;
    const auto factor = multiplier(unit, 1'000);
    return factor && !in_bytes ? std::optional(*factor / 8) : factor;
  });
}

std::optional<FlopsPerSecond> parse_speed(std::string_view text) {
  return parse_amount<FlopsPerSecond>(text, [](std::string_view unit) -> std::optional<double> {
    for (const std::string_view name : {"flops", "flop/s", "flops/s", "f"}) {
      if (take_suffix(unit, name)) return multiplier(unit, 1'000);
    }
    return std::nullopt;
  });
}

std::optional<Watts> parse_power(std::string_view text) {
  return parse_amount<Watts>(
      text, [](std::string_view unit) { return take_suffix(unit, "W") ? multiplier(unit, 1'000) : std::nullopt; });
}

std::optional<Flops> parse_flops(std::string_view text) {
  return parse_amount<Flops>(text, [](std::string_view unit) {
    return take_suffix(unit, "flop") || take_suffix(unit, "flops") ? multiplier(unit, 1'000) : std::nullopt;
  });
}

std::string format_amount(double amount, std::string_view unit) {
  constexpr auto prefixes = std::to_array<std::string_view>({"n", "µ", "m", "", "k", "M", "G", "T", "P", "E"});
  std::size_t prefix = 3;
  for (; std::abs(amount) >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) amount /= 1'000;
  for (; amount != 0 && std::abs(amount) < 0.9995 && prefix > 0; --prefix) amount *= 1'000;
  return fmt::format("{:.3g} {}{}", amount, prefixes.at(prefix), unit);
}

std::string format_duration(Seconds duration) {
  if (!(std::abs(duration.value) <= largest_count)) return "unlimited";
  if (duration < Seconds{}) return "-" + format_duration(duration * -1);
  if (duration > Seconds{} && duration < Seconds{0.995}) return fmt::format("{:.2g} s", duration.value);

  using Unit = std::pair<std::int64_t, std::string_view>;
  constexpr std::array<Unit, 4> units{{{86'400, "d"}, {3'600, "h"}, {60, "min"}, {1, "s"}}};
  for (std::size_t i = 0; i + 1 < units.size(); ++i) {
    const auto [large, large_name] = units[i];
    const auto [small, small_name] = units[i + 1];
    // The next pair of units would round up to this one.
    const std::int64_t finer = units[std::min(i + 2, units.size() - 1)].first;
    if (std::llround(duration.value / static_cast<double>(finer)) * finer < large) continue;
    const std::int64_t seconds = std::llround(duration.value / static_cast<double>(small)) * small;
    if (seconds % large == 0) return fmt::format("{} {}", seconds / large, large_name);
    return fmt::format("{} {} {} {}", seconds / large, large_name, seconds % large / small, small_name);
  }
  return fmt::format("{} s", std::llround(duration.value));
}

std::string format_memory(Mebibytes memory) {
  constexpr std::array<std::string_view, 4> units{"MB", "GB", "TB", "PB"};
  auto amount = static_cast<double>(memory.value);
  std::size_t unit = 0;
  for (; std::abs(amount) >= 1'024 && unit + 1 < units.size(); ++unit) amount /= 1'024;
  return fmt::format("{:g} {}", std::round(amount * 10) / 10, units[unit]);
}

}  // namespace twinrack
