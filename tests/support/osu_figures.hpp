#pragma once

#include <algorithm>
#include <array>
#include <vector>

namespace twinrack::test {

/// In microseconds. `allreduce` is on 64 ranks, 32 on each of two nodes, and 0 where it was not measured.
struct OsuRow {
  int bytes = 0;
  double latency = 0, allreduce = 0;
};

/// Measured on Cambridge's CSD3 by StackHPC with OSU 5.6, Open MPI 3.1.6 and 100 Gb/s InfiniBand:
/// github.com/stackhpc/hpc-tests, Apache-2.0, output/csd3/cclake-ib-gcc9-ompi3-ucx/omb.
inline constexpr auto csd3 = std::to_array<OsuRow>({
    {0, 0.98, 0},
    {1, 0.98, 0},
    {2, 0.97, 0},
    {4, 0.97, 5.23},
    {8, 0.97, 5.17},
    {16, 0.97, 5.10},
    {32, 1.02, 6.28},
    {64, 1.08, 6.64},
    {128, 1.12, 8.16},
    {256, 1.35, 8.92},
    {512, 1.42, 10.04},
    {1024, 1.60, 13.93},
    {2048, 2.21, 17.80},
    {4096, 3.03, 29.36},
    {8192, 4.26, 51.77},
    {16384, 5.89, 118.03},
    {32768, 8.21, 138.46},
    {65536, 11.29, 200.77},
    {131072, 17.41, 252.32},
    {262144, 27.39, 407.12},
    {524288, 48.71, 771.49},
    {1048576, 91.71, 1570.95},
    {2097152, 176.54, 0},
    {4194304, 346.79, 0},
});

/// The upper one, of an even number.
inline double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values.at(values.size() / 2);
}

}  // namespace twinrack::test
