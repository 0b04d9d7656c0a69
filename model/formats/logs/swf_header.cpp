#include "model/formats/logs/swf_header.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "model/base/hostlist.hpp"
#include "model/base/text.hpp"

namespace twinrack {
namespace {

std::string label_of(std::string_view comment) {
  const std::size_t colon = comment.find(':');
  return colon == std::string_view::npos ? "" : lowered(trimmed(comment.substr(0, colon)));
}

/// Equal nodes must add up to exactly `cpus`, although the real machine may have had several kinds.
int divisor_nearest(int cpus, double wanted) {
  int best = cpus;
  for (int small = 1; small <= cpus / small; ++small) {
    if (cpus % small != 0) continue;
    for (const int divisor : {small, cpus / small}) {
      const bool few_enough_nodes = static_cast<std::size_t>(cpus / divisor) <= max_nodes;
      if (few_enough_nodes && std::abs(divisor - wanted) < std::abs(best - wanted)) best = divisor;
    }
  }
  return best;
}

}  // namespace

bool SwfHeader::is_labelled(std::string_view comment) {
  constexpr std::array<std::string_view, 7> labels{"version",  "computer", "maxjobs",      "maxrecords",
                                                   "maxnodes", "maxprocs", "unixstarttime"};
  return std::ranges::find(labels, label_of(comment)) != labels.end();
}

void SwfHeader::read(std::string_view comment, int line, LogBuilder& builder) {
  const std::string label = label_of(comment);
  if (label.empty()) return;
  const std::string_view value = trimmed(comment.substr(comment.find(':') + 1));
  const auto read_number = [&](std::optional<std::int64_t>& into, std::int64_t least, std::int64_t most) {
    if (into || value.empty() || value == "-1") return;
    const auto number = to_number<std::int64_t>(value.substr(0, value.find_first_of(" \t(")));
    if (number >= least && number <= most) {
      into = number;
    } else {
      builder.note(fmt::format("{} is ignored: write a whole number from {} to {}", quoted_value(trimmed(comment)),
                               least, fmt::group_digits(most)),
                   line);
    }
  };
  if (label == "computer") computer_ = value;
  if (label == "installation") installation_ = value;
  if (label == "preemption") lists_parts_twice_ = equal_ignoring_case(value, "double");
  if (label == "maxnodes") read_number(max_nodes_, 1, max_log_cpus);
  if (label == "maxprocs") read_number(max_procs_, 1, max_log_cpus);
  if (label == "unixstarttime") read_number(unix_start_time_, 0, static_cast<std::int64_t>(max_log_seconds));
  if (label == "timezone") read_number(time_zone_, -86'400, 86'400);
}

std::optional<JobLog::Machine> SwfHeader::machine() const {
  if (!max_procs_ && !max_nodes_) return std::nullopt;
  const auto cpus = static_cast<int>(max_procs_ ? *max_procs_ : *max_nodes_);
  const int cpus_per_node = divisor_nearest(cpus, cpus / static_cast<double>(max_nodes_.value_or(cpus)));
  return JobLog::Machine{computer_.empty() ? installation_ : computer_, cpus / cpus_per_node, cpus_per_node};
}

std::optional<std::int64_t> SwfHeader::start() const {
  if (!unix_start_time_) return std::nullopt;
  return *unix_start_time_ + time_zone_.value_or(0);
}

}  // namespace twinrack
