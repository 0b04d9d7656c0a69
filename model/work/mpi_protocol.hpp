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

/// Doubling and halving need a power of two. So this many pairs form from the first ranks: the even one hands its
/// numbers to the odd one, sits out the rounds, and gets the result last.
inline std::int64_t allreduce_pairs(AllreduceMethod method, std::int64_t ranks) {
  if (method == AllreduceMethod::Ring) return 0;
  return ranks - static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(ranks)));
}

/// What one rank moves through memory in an allreduce, apart from messages. It copies its input, and each sum reads
/// two numbers and writes one.
inline Bytes allreduce_arithmetic(Bytes size, std::int64_t ranks, std::int64_t rank) {
  const AllreduceMethod method = allreduce_method(size, ranks);
  const std::int64_t pairs = allreduce_pairs(method, ranks);
  const auto players = static_cast<std::uint64_t>(ranks - pairs);
  double sums = method == AllreduceMethod::Doubling ? std::countr_zero(players) : 1 - 1 / static_cast<double>(players);
  if (rank < 2 * pairs) sums = rank % 2 == 0 ? 0 : sums + 1;
  return size * (2 + 3 * sums);
}

}  // namespace twinrack
