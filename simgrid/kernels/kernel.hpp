#pragma once

#include <cstdint>
#include <string_view>

#include <mpi.h>

#include "model/work/kernel_counts.hpp"

/// Compiles a loop once for each width of vector, to be chosen when the program starts. OpenMP moves a parallel region
/// out into a function that has no such copies, so this goes on what the region calls.
#if defined(__x86_64__)
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif

/// The kernels, built natively and for SMPI. There all ranks share one process, so nothing here has mutable globals,
/// and threads come only from OpenMP's pragmas.
namespace twinrack::kernel {

using counts::Slice;
using counts::slice;

struct Call {
  std::string_view name;
  std::int64_t size = 0;
  int iterations = 1, threads = 1;
  int rank = 0, ranks = 1;

  Slice own(std::int64_t items) const { return slice(items, ranks, rank); }
};

/// Of one rank. The first rank's answer is the kernel's.
struct Outcome {
  double seconds = 0;
  double answer = 0;
  bool passed = false;
};

Outcome triad(const Call& call);
Outcome matmul(const Call& call);
Outcome jacobi(const Call& call);
Outcome cg(const Call& call);
Outcome sort(const Call& call);
Outcome montecarlo(const Call& call);
Outcome pingpong(const Call& call);
Outcome allreduce(const Call& call);
Outcome checkpoint(const Call& call);

// The three hooks that each build defines for itself.

/// Sets how many real threads OpenMP and OpenBLAS start.
void start_threads(const Call& call);
/// Stands beside each piece of timed work, with what all this rank's threads did. A simulation charges it to its clock.
void account(const Call& call, counts::Counts work);
void account_write(const Call& call, double bytes);

/// Starts on all ranks together, and gives the seconds that this one took.
template <class TimedPart>
double timed(TimedPart part) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  part();
  return MPI_Wtime() - start;
}

inline double sum_over_ranks(double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return value;
}

/// SplitMix64's output at any place in its sequence, so that data does not depend on which rank or thread makes it.
constexpr std::uint64_t random_bits(std::uint64_t counter) {
  std::uint64_t bits = (counter + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// From 0 up to 1.
constexpr double random_fraction(std::uint64_t counter) {
  return static_cast<std::int32_t>(random_bits(counter) >> 33) * 0x1p-31;
}

}  // namespace twinrack::kernel
