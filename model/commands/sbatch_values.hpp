#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "model/base/units.hpp"

/// The values of sbatch's options. Each parser throws CommandError with sbatch's words; `option` is a long name.
namespace twinrack {

[[noreturn]] void refuse_value(std::string_view option);

/// At least 1.
int parse_count(std::string_view text, std::string_view option);
/// "4000", "4G" or "4GB", but not "1.5G".
Mebibytes parse_sbatch_memory(std::string_view text, std::string_view option);
/// "2" or "2-4", as minimum and maximum. A maximum of 0 is none.
std::pair<int, int> parse_node_count(std::string_view text);
/// 0 is no limit.
Seconds parse_sbatch_time(std::string_view text, std::string_view option);
int parse_nice(std::string_view text);
void check_mail_type(std::string_view text);
void check_signal(std::string_view text);
void check_distribution(std::string_view text);

/// A count too large for its field becomes the largest that fits, which no cluster can satisfy either.
int saturated(std::int64_t count);
std::int16_t saturated_short(std::int64_t count);

}  // namespace twinrack
