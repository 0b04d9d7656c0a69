#include "model/study/wording.hpp"

#include <cmath>

#include <fmt/format.h>

#include "model/analysis/wording.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack::study {
namespace {

constexpr double seconds_matter_below = 600;

template <class Format>
std::string with_interval(const Estimate& estimate, Format format) {
  if (!estimate.low) return format(estimate.value);
  return fmt::format("{} ({} to {})", format(estimate.value), format(*estimate.low), format(*estimate.high));
}

std::string signed_time(double seconds) {
  return (std::abs(seconds) < 0.5 ? "" : seconds < 0 ? "-" : "+") + rough_time(seconds);
}

}  // namespace

std::string rough_time(double seconds) {
  const double unit = std::abs(seconds) < seconds_matter_below ? 1 : 60;
  return format_duration(Seconds{std::round(std::abs(seconds) / unit) * unit});
}

std::string time_text(const Estimate& seconds) { return with_interval(seconds, rough_time); }

std::string change_text(const Estimate& seconds) {
  if (!seconds.low || std::abs(*seconds.low + *seconds.high - 2 * seconds.value) >= 1)
    return with_interval(seconds, signed_time);
  const double margin = *seconds.high - seconds.value;
  const bool in_minutes = std::abs(seconds.value) >= seconds_matter_below && margin >= minute.value;
  return fmt::format("{} ± {}", signed_time(seconds.value),
                     rough_time(in_minutes ? std::round(margin / 60) * 60 : margin));
}

std::string figure_text(const TargetResult& target) {
  if (!target.figure) return "no such jobs";
  if (!target.is_share) return time_text(*target.figure);
  return with_interval(*target.figure, percent);
}

std::string jobs_text(double count) {
  return count >= 10 || count == std::round(count) ? counted(std::llround(count), "job")
                                                   : fmt::format("{:.1f} jobs", count);
}

std::string money_text(double amount, const std::string& currency) {
  return fmt::format("{}{}{}{}", amount <= -0.5 ? "-" : "", fmt::group_digits(std::llround(std::abs(amount))),
                     currency.empty() ? "" : " ", currency);
}

std::string option_text(const Option& option) {
  std::vector<std::string> lines;
  lines.reserve(option.purchase.size());
  for (const Option::Line& line : option.purchase) lines.push_back(fmt::format("{} x {}", line.count, line.item));
  if (lines.empty()) return option.policy.empty() ? "no change" : option.policy;
  return fmt::format("{}{}{}", fmt::join(lines, " + "), option.policy.empty() ? "" : ", with ", option.policy);
}

}  // namespace twinrack::study
