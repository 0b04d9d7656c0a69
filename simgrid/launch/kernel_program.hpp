#pragma once

#include <string>
#include <vector>

#include "simgrid/launch/native.hpp"
#include "simgrid/launch/process.hpp"

/// How to talk to the kernel program, however it is started.
namespace twinrack {

/// NAME SIZE ITERATIONS THREADS
std::vector<std::string> kernel_arguments(const KernelCall& call);

/// From its result line. Without one, the failure quotes what it or its launcher complained of.
KernelResult kernel_result(const ProcessResult& process);

}  // namespace twinrack
