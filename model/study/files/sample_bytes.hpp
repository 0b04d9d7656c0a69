#pragma once

#include <string>
#include <string_view>

#include "model/study/sample.hpp"

/// A sample on its way from a worker, or in a study folder. Only the build that packed one reads it back.
namespace twinrack::study {

std::string pack(const Sample& sample);
Sample unpack_sample(std::string_view bytes);

}  // namespace twinrack::study
