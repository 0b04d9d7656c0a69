#pragma once

#include "model/calibration/calibration.hpp"
#include "model/formats/text_file.hpp"

namespace twinrack {

/// The JSON object that the CUDA probe prints, alone or in a job's log. Throws InputError.
GpuProbe read_gpu_probe(const TextFile& file);

}  // namespace twinrack
