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

enum class AllreduceMethod : std::uint8_t {
  Doubling,  ///< Whole vectors are swapped with partners 1, 2, 4... ranks away.
  Ring,      ///< Each rank's share goes round twice: to be summed, and to be handed out.
  Halving,   ///< Rabenseifner's: doubling's partners with half as much in each round, and then back again.
};

/// For doubles. Open MPI up to 4.0 changes from doubling to a ring at 10,000 bytes. A ring's rounds grow with the
/// ranks, and from 4.1 on it gives long vectors on many ranks to Rabenseifner's method. Where that takes over is
/// assumed.
inline AllreduceMethod allreduce_method(Bytes size, std::int64_t ranks) {
  if (size < Bytes{10'000} || size.value / sizeof(double) <= static_cast<double>(ranks))
    return AllreduceMethod::Doubling;
  return ranks <= 128 ? AllreduceMethod::Ring : AllreduceMethod::Halving;
}

/// What one rank moves through memory in an allreduce, apart from messages. It copies its input, and each sum reads
/// two numbers and writes one.
inline Bytes allreduce_arithmetic(Bytes size, std::int64_t ranks) {
  const auto count = static_cast<std::uint64_t>(ranks);
  double sums = 1 - 1 / static_cast<double>(ranks);
  const AllreduceMethod method = allreduce_method(size, ranks);
  if (method == AllreduceMethod::Doubling) sums = static_cast<double>(std::bit_width(count - 1));
  if (method == AllreduceMethod::Halving && !std::has_single_bit(count)) sums += 1;
  return size * (2 + 3 * sums);
}

}  // namespace twinrack
