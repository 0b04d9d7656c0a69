#pragma once

#include <string>

#include "model/study/results.hpp"

/// A study's figures as plain text.
namespace twinrack::study {

/// Without its sign. To the second, and from ten minutes up to the minute, where seconds would only be noise.
std::string rough_time(double seconds);
/// "2 h 5 min (1 h 50 min to 2 h 20 min)"
std::string time_text(const Estimate& seconds);
/// "-20 min ± 5 min", or both ends of an interval that is lopsided.
std::string change_text(const Estimate& seconds);
/// "96.1% (95.2% to 97.0%)", or a time.
std::string figure_text(const TargetResult& target);
/// "12 jobs", or for a mean over replicas "0.4 jobs".
std::string jobs_text(double count);
/// "84,000 EUR"
std::string money_text(double amount, const std::string& currency);
/// "2 x cpu-node + 1 x storage, with deeper-backfill", or "no change".
std::string option_text(const Option& option);

}  // namespace twinrack::study
