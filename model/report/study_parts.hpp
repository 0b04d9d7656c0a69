#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/report/common_sections.hpp"

/// What the reports of comparisons, sweeps and plans share.
namespace twinrack::report {

/// With the first sentence of the answer as its headline.
Report begin_study(std::string kind, const study::Heading& heading, int replicas);
/// Adds the energy of `variants`, of which the first is the baseline, the assumptions and the match with the log.
void end_study(Report& report, const study::Heading& heading, std::span<const study::Variant* const> variants,
               const Options& options);

/// "2 h 5 min (1 h 50 min to 2 h 20 min)", with signs if it is a change.
std::string time_cell(const std::optional<study::Estimate>& time, bool is_change = false);
/// Without its interval.
std::string plain_time(const std::optional<study::Estimate>& time, bool is_change = false);
std::string share_cell(const std::optional<study::Estimate>& share);
/// "96.1% ✓ (95.2% to 97.0%)"; `target_key` explains the marks.
std::string target_cell(const study::TargetResult& target);
std::string short_target_cell(study::TargetResult target);
inline constexpr const char* target_key = "✓ is met, ✗ is missed, and ? is too close to tell.";

/// A variant's mean wait, with the interval of its difference from the baseline. All variants meet the same jobs, so
/// that is known far more surely than any one's wait.
study::Estimate paired_wait(const study::Variant& variant);

Ink ink_of(study::Verdict verdict);
Axis axis_of(const study::TargetResult& target);

/// Failures, and the variants whose waits must not be taken at face value. Nothing is added if there are none.
void add_caveats(Section& section, std::span<const study::Variant* const> variants, const Options& options);

}  // namespace twinrack::report
