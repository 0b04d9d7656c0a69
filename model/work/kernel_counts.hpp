#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

/// What one rank of each kernel does in one iteration. The kernels and their cost model both count from here, so it
/// includes nothing else of twinrack's.
namespace twinrack::counts {

struct Counts {
  double operations = 0;
  /// What the caches fetch, including the line that is read before a store. For the triad that is STREAM's own count.
  /// Data that would stay in a cache from one iteration to the next is counted all the same.
  double memory_bytes = 0;
};

/// One part's items, when they are dealt in order and as evenly as can be. No part has more than the first.
struct Slice {
  std::int64_t first = 0, count = 0;

  std::int64_t end() const { return first + count; }
};

inline Slice slice(std::int64_t items, std::int64_t parts, std::int64_t part) {
  const std::int64_t spare = items % parts;
  return {items / parts * part + std::min(part, spare), items / parts + (part < spare ? 1 : 0)};
}

/// A rank's part of a square matrix, on the squarest grid of ranks.
struct Tile {
  Slice rows, columns;
};

inline Tile tile(std::int64_t order, int ranks, int rank) {
  auto across = static_cast<int>(std::sqrt(ranks));
  while (ranks % across != 0) --across;
  return {slice(order, ranks / across, rank / across), slice(order, across, rank % across)};
}

/// Its arithmetic is part of what memory bandwidth means.
inline Counts triad(std::int64_t elements) { return {0, 24 * static_cast<double>(elements)}; }

/// Each operand is fetched once; the rest of its traffic is part of a core's speed.
inline Counts matmul(Tile own, std::int64_t order) {
  const auto rows = static_cast<double>(own.rows.count);
  const auto columns = static_cast<double>(own.columns.count);
  const auto depth = static_cast<double>(order);
  return {2 * rows * columns * depth, 8 * ((rows + columns) * depth + rows * columns)};
}

inline Counts jacobi(std::int64_t points) {
  return {4 * static_cast<double>(points), 16 * static_cast<double>(points)};
}

/// A product with a five-point matrix, two dot products and three updates.
inline Counts cg(std::int64_t points) { return {15 * static_cast<double>(points), 64 * static_cast<double>(points)}; }

/// How many keys are drawn, over all ranks, to choose where one rank's keys end and the next one's begin.
inline std::int64_t sort_samples(std::int64_t keys, int ranks) {
  return std::min(keys, std::clamp<std::int64_t>(std::int64_t{256} * ranks, 4'096, 32'768));
}

/// A sort's operations are comparisons. This is before the exchange: finding the rank for each key.
inline Counts sort_dealing(std::int64_t keys, int ranks) {
  return {static_cast<double>(keys) * std::log2(ranks), 24 * static_cast<double>(keys)};
}

/// After the exchange.
inline Counts sort_ordering(std::int64_t keys) {
  const auto count = static_cast<double>(keys);
  return {count * std::log2(std::max(count, 1.0)), 32 * count};
}

/// Integer operations, most of them for the random numbers.
inline Counts montecarlo(std::int64_t samples) { return {16 * static_cast<double>(samples), 0}; }

/// Handling each value inside a rank, beyond the messages, copies and sums that the MPI model counts. MPI does it on
/// one thread while the others wait, so it counts once for each thread.
inline Counts allreduce(std::int64_t values, int threads) { return {static_cast<double>(values) * threads, 0}; }

}  // namespace twinrack::counts
