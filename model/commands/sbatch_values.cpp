#include "model/commands/sbatch_values.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <limits>

#include <fmt/format.h>

#include "model/base/slurm_time.hpp"
#include "model/base/text.hpp"
#include "model/commands/command_line.hpp"

namespace twinrack {
namespace {

constexpr std::int64_t largest_int = std::numeric_limits<int>::max();

struct Prefix {
  std::optional<std::int64_t> number;
  std::string rest;  ///< In lower case.
};

/// The number that `text` starts with, as strtol finds it.
Prefix leading_number(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{}) return {std::nullopt, lowered(text)};
  return {number, lowered(text.substr(static_cast<std::size_t>(end - text.data())))};
}

int node_count(std::string_view text) {
  const auto [number, suffix] = leading_number(text);
  const int factor = suffix == "k" ? 1 << 10 : suffix == "m" ? 1 << 20 : 1;
  if (!number || *number < 0 || (factor == 1 && !suffix.empty())) {
    throw CommandError(fmt::format("\"{}\" is not a valid node count", text));
  }
  return saturated(std::min(*number, largest_int) * factor);
}

}  // namespace

void refuse_value(std::string_view option) { throw CommandError(fmt::format("Invalid --{} specification", option)); }

int parse_count(std::string_view text, std::string_view option) {
  const auto [number, rest] = leading_number(text);
  if (!number || *number <= 0 || *number > largest_int || !rest.empty()) {
    throw CommandError(fmt::format("Invalid numeric value \"{}\" for --{}.", text, option));
  }
  return static_cast<int>(*number);
}

Mebibytes parse_sbatch_memory(std::string_view text, std::string_view option) {
  const auto [number, suffix] = leading_number(text);
  if (!number || *number < 0) refuse_value(option);
  if (suffix == "k" || suffix == "kb") return {saturated(*number / 1024 + (*number % 1024 != 0 ? 1 : 0))};
  const std::int64_t amount = saturated(*number);
  if (suffix.empty() || is_one_of(suffix, "m mb")) return {amount};
  if (suffix == "g" || suffix == "gb") return {saturated(amount << 10)};
  if (suffix == "t" || suffix == "tb") return {saturated(amount << 20)};
  refuse_value(option);
}

std::pair<int, int> parse_node_count(std::string_view text) {
  const std::size_t dash = text.find('-');
  if (dash == std::string_view::npos) return {node_count(text), node_count(text)};
  const int least = dash == 0 ? 1 : node_count(text.substr(0, dash));
  const int most = text.ends_with('-') ? -1 : node_count(text.substr(dash + 1));
  if (most != 0 && most < least) {
    throw CommandError(fmt::format("Maximum node count {} is less than minimum node count {}", most, least));
  }
  return {least, most};
}

Seconds parse_sbatch_time(std::string_view text, std::string_view option) {
  const auto limit = parse_slurm_time_limit(text);
  if (!limit) refuse_value(option);
  return *limit == Seconds{} ? never : *limit;
}

int parse_nice(std::string_view text) {
  constexpr std::int64_t largest = largest_int - 2;
  const std::int64_t nice = leading_number(text).number.value_or(0);
  if (nice > largest || nice < -largest) {
    throw CommandError(fmt::format("Invalid --nice value, out of range (+/- {})", largest));
  }
  return static_cast<int>(nice);
}

void check_mail_type(std::string_view text) {
  // One known word is enough for Slurm.
  for (const std::string_view word : split(text, ",")) {
    if (is_one_of(word,
                  "none begin end fail requeue all invalid_depend stage_out time_limit time_limit_90 time_limit_80 "
                  "time_limit_50 array_tasks")) {
      return;
    }
  }
  refuse_value("mail-type");
}

void check_signal(std::string_view text) {
  const std::size_t at = text.find('@');
  std::string name = lowered(text.substr(0, at));
  name.erase(0, name.rfind(':') + 1);
  if (name.starts_with("sig")) name.erase(0, 3);
  const bool known =
      to_number<std::uint16_t>(name).value_or(0) > 0 ||
      is_one_of(name, "hup int quit abrt kill alrm term chld usr1 usr2 urg cont stop tstp ttin ttou xcpu");
  if (!known || (at != std::string_view::npos && !to_number<std::uint16_t>(text.substr(at + 1)))) {
    refuse_value("signal");
  }
}

void check_distribution(std::string_view text) {
  if (lowered(text).starts_with("plane=")) return;
  for (const std::string_view word : split(text, ":,")) {
    if (!is_one_of(word, "* block cyclic fcyclic arbitrary hostfile pack nopack")) {
      refuse_value("distribution");
    }
  }
}

int saturated(std::int64_t count) { return static_cast<int>(std::min(count, largest_int)); }

std::int16_t saturated_short(std::int64_t count) {
  return static_cast<std::int16_t>(std::min<std::int64_t>(count, std::numeric_limits<std::int16_t>::max()));
}

}  // namespace twinrack
