#pragma once

#include "model/formats/results_json.hpp"
#include "model/study/results.hpp"

/// What `--json` prints, and a study folder keeps as result.json.
namespace twinrack::study {

inline constexpr int result_format = 1;

Json result_json(const Comparison& comparison);
Json result_json(const Sweep& sweep);
Json result_json(const Plan& plan);

}  // namespace twinrack::study
