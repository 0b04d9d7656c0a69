#pragma once

#include <string_view>
#include <vector>

#include "model/live/reading/observation.hpp"

/// What scontrol lists of the moment. What stays the same is read as a platform.
namespace twinrack::live {

/// A value of `scontrol show config`; empty if it is not there.
std::string_view config_value(std::string_view config, std::string_view key);
/// Sets `now` and `zone` from its first line. Throws InputError if that is missing.
void read_clock(std::string_view config, Observation& observation);

std::vector<ObservedNode> read_node_states(std::string_view text);
/// Those of whole nodes. Others are named in `gaps`.
std::vector<ObservedReservation> read_reservations(std::string_view text, std::vector<Gap>& gaps);

}  // namespace twinrack::live
