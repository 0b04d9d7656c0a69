#pragma once

#include <string>

#include "model/study/results.hpp"

/// A row for each variant or option, the baseline first.
namespace twinrack::study {

std::string result_csv(const Comparison& comparison);
std::string result_csv(const Sweep& sweep);
std::string result_csv(const Plan& plan);

}  // namespace twinrack::study
