#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/study/pairing.hpp"

namespace twinrack::study {

/// "95% of GPU jobs start within 4 h", or "mean wait under 30 min".
struct Target {
  enum class Jobs : std::uint8_t { All, Gpu, Cpu, Partition, Account, User };

  std::string text;
  Jobs jobs = Jobs::All;
  std::string owner;            ///< The partition, account or user.
  bool until_end = false;       ///< "finish within" and "turnaround", in place of "start within" and "wait".
  std::optional<double> share;  ///< Of the jobs that must keep `time`. Without it, their mean must.
  Seconds time;

  /// How far a figure of `measure` is from being met, in parts of what is allowed. Met at 0 or less.
  double shortfall(double figure) const;
};

std::optional<Target> parse_target(std::string_view text);

/// The share of its jobs that kept its time, or their mean time in seconds. Nothing if the period has no such jobs.
/// Time counts from when a job became eligible, since no purchase shortens a hold. A job that could not run misses.
std::optional<double> measure(const Target& target, const Run& run, std::span<const JobResult> jobs);

}  // namespace twinrack::study
