#pragma once

#include <string>

#include "model/calibration/calibration.hpp"
#include "model/formats/results_json.hpp"

namespace twinrack {

/// How each file of ours starts.
inline constexpr std::string_view calibrated_mark = "# Written by `twinrack calibrate`";

/// A platform file, with each figure's origin and spread in a comment.
std::string platform_yaml(const Calibration& calibration);

/// The same figures in plain units, and that file.
Json calibration_json(const Calibration& calibration);

}  // namespace twinrack
