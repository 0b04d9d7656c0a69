#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "model/base/input_error.hpp"
#include "model/cluster/hardware.hpp"
#include "model/work/work.hpp"

/// What the bundled kernels do, counted and not run: the cost model.
namespace twinrack {

struct KernelInfo {
  std::string_view name;
  std::string_view purpose;
  std::string_view size_unit;  ///< What `size` counts, such as "matrix rows".
  std::int64_t default_size = 0, largest_size = 0;
  int default_iterations = 1;
  int fewest_ranks = 1;      ///< Also the default.
  double assumed_speed = 1;  ///< As a fraction of NodeFigures::core_speed, where its own was not measured.
};

std::span<const KernelInfo> kernels();

/// The call with its defaults filled in. Throws InputError for an unknown name, or a size or ranks that it cannot take.
KernelCall checked(KernelCall call, Location where = {});

/// The timed part of a checked call, on nodes with these figures. Its `threads` and `ranks` are set.
Work work_of(const KernelCall& call, const NodeFigures& node);

/// The operations of kernel_counts.hpp that one core does in a second, apart from waiting for memory and messages.
FlopsPerSecond kernel_speed(std::string_view name, const NodeFigures& node);

/// The data that a checked call holds, on all its ranks together.
Bytes memory_of(const KernelCall& call);

}  // namespace twinrack
