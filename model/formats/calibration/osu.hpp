#pragma once

#include <cstdint>

#include "model/calibration/message_fit.hpp"
#include "model/formats/text_file.hpp"

namespace twinrack {

enum class OsuTest : std::uint8_t { Latency, Bandwidth };

/// The table that osu_latency or osu_bw printed, in seconds or bytes per second. It may be among other output, as in a
/// job's log, or have been through a spreadsheet. Several runs give their median and spread. Throws InputError.
Curve read_osu(const TextFile& file, OsuTest test);

}  // namespace twinrack
