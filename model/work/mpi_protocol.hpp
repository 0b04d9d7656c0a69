#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "model/cluster/hardware.hpp"

/// How the MPI library behaves. The cost model and SMPI both follow this.
namespace twinrack {

/// A shorter message leaves at once; from this size on, it waits for its receiver. Assumed.
inline constexpr Bytes eager_limit{8'192};

/// What all messages inside a node share. Each byte is read from memory and written to it.
inline BytesPerSecond local_mpi_bus(const NodeFigures& node) {
  return std::max(node.memory_bandwidth / 2, node.local_mpi.bandwidth);
}

/// Open MPI's rule up to version 4.0, for doubles. Otherwise it uses recursive doubling.
inline bool allreduce_uses_ring(Bytes size, std::int64_t ranks) {
  return size >= Bytes{10'000} && size.value / sizeof(double) > static_cast<double>(ranks);
}

/// What one rank moves through memory in an allreduce, apart from messages. It copies its input, and each sum reads
/// two numbers and writes one.
inline Bytes allreduce_arithmetic(Bytes size, std::int64_t ranks) {
  const double sums = allreduce_uses_ring(size, ranks)
                          ? 1 - 1 / static_cast<double>(ranks)
                          : static_cast<double>(std::bit_width(static_cast<std::uint64_t>(ranks - 1)));
  return size * (2 + 3 * sums);
}

}  // namespace twinrack
