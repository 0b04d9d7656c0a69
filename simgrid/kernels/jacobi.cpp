// Jacobi's method for Laplace's equation on a square. It starts from the lowest eigenvector, which each sweep shrinks
// by a known factor. The answer is the mean of the grid.
#include <cmath>
#include <numbers>
#include <utility>

#include "simgrid/kernels/grid.hpp"

namespace twinrack::kernel {
namespace {

VECTORISED void average_neighbours(double* next, const double* row, std::int64_t stride, std::int64_t columns) {
#pragma omp simd
  for (std::int64_t j = 0; j < columns; ++j)
    next[j] = 0.25 * ((row[j - 1] + row[j + 1]) + (row[j - stride] + row[j + stride]));
}

}  // namespace

Outcome jacobi(const Call& call) {
  const double angle = std::numbers::pi / static_cast<double>(call.size + 1);
  const Array<double> sines =
      filled(call.size, [angle](std::int64_t i) { return std::sin(angle * static_cast<double>(i + 1)); });
  Grid grid(call, [&sines](std::int64_t i, std::int64_t j) { return sines[i] * sines[j]; });
  Grid next(call);

  grid.exchange_halo();
  const double seconds = timed([&] {
    for (int done = 0; done < call.iterations; ++done) {
#pragma omp parallel for schedule(static)
      for (std::int64_t i = 0; i < grid.rows(); ++i)
        average_neighbours(next.row(i), grid.row(i), grid.stride(), grid.columns());
      account(call, counts::jacobi(grid.rows() * grid.columns()));
      std::swap(grid, next);
      grid.exchange_halo();
    }
  });

  const double shrunk = std::pow(std::cos(angle), call.iterations);
  const double tolerance = 1e-14 * (call.iterations + 10.0);
  double sum = 0;
  std::int64_t wrong = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum, wrong)
  for (std::int64_t i = 0; i < grid.rows(); ++i) {
    const double* const row = grid.row(i);
    const double peak = shrunk * sines[grid.first_row() + i];
    for (std::int64_t j = 0; j < grid.columns(); ++j) {
      sum += row[j];
      wrong += std::abs(row[j] - peak * sines[j]) <= tolerance ? 0 : 1;
    }
  }
  return {seconds, sum_over_ranks(sum) / static_cast<double>(call.size * call.size), wrong == 0};
}

}  // namespace twinrack::kernel
