#pragma once

#include <string>

#include "model/study/results.hpp"

/// A study's result for people: the answer first, and what was assumed last.
namespace twinrack::cli {

std::string result_text(const study::Comparison& comparison);
std::string result_text(const study::Sweep& sweep);
std::string result_text(const study::Plan& plan);

}  // namespace twinrack::cli
