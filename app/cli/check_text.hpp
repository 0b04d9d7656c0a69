#pragma once

#include <string>

#include "model/calibration/check.hpp"
#include "model/calibration/machine.hpp"
#include "model/formats/results_json.hpp"

/// What `twinrack calibrate --check` prints.
namespace twinrack::cli {

std::string check_text(const ModelCheck& check, const Machine& machine);
Json check_json(const ModelCheck& check, const Machine& machine);

}  // namespace twinrack::cli
