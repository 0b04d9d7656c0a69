#pragma once

#include "model/diagnosis/diagnosis.hpp"
#include "model/formats/results_json.hpp"

namespace twinrack {

/// What `twinrack diagnose --json` prints.
Json diagnosis_json(const Run& run, const Diagnosis& diagnosis);

}  // namespace twinrack
