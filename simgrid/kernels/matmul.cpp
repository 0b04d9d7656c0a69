// C = A B by OpenBLAS. A rank holds the rows of A and the columns of B that its tile of C needs, so ranks do not talk.
// The answer is the mean of C.
#include <algorithm>
#include <cmath>
#include <vector>

#include <cblas.h>

#include "simgrid/kernels/array.hpp"
#include "simgrid/kernels/kernel.hpp"

namespace twinrack::kernel {
namespace {

std::vector<double> times_vector(const double* matrix, std::int64_t rows, const std::vector<double>& vector) {
  std::vector<double> product(rows);
  for (double& sum : product) {
    for (const double factor : vector) sum += *matrix++ * factor;
  }
  return product;
}

}  // namespace

Outcome matmul(const Call& call) {
  const std::int64_t order = call.size;
  const counts::Tile own = counts::tile(order, call.ranks, call.rank);
  const std::int64_t rows = own.rows.count;
  const std::int64_t columns = own.columns.count;
  const Array<double> a =
      filled(rows * order, [&](std::int64_t i) { return random_fraction(own.rows.first * order + i); });
  const Array<double> b = filled(order * columns, [&](std::int64_t i) {
    return random_fraction((order + i / columns) * order + own.columns.first + i % columns);
  });
  const Array<double> c = filled(rows * columns, [](std::int64_t) { return 0.0; });
  const auto multiply = [&](std::int64_t some_rows) {
    if (some_rows == 0 || columns == 0) return;
    const auto n = static_cast<int>(columns);
    const auto k = static_cast<int>(order);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, static_cast<int>(some_rows), n, k, 1, a.get(), k, b.get(), n,
                0, c.get(), n);
  };

  // OpenBLAS maps its buffers in its first call.
  multiply(std::min<std::int64_t>(rows / 2, 256));
  const double seconds = timed([&] {
    for (int done = 0; done < call.iterations; ++done) {
      multiply(rows);
      account(call, counts::matmul(own, order));
    }
  });

  // Freivalds's check: C x = A (B x) for a random x, without OpenBLAS.
  std::vector<double> x(columns);
  for (std::int64_t j = 0; j < columns; ++j) x[j] = 1 + random_fraction(j);
  const std::vector<double> expected = times_vector(a.get(), rows, times_vector(b.get(), order, x));
  const bool passed = std::ranges::equal(times_vector(c.get(), rows, x), expected, [](double got, double wanted) {
    return std::abs(got - wanted) <= 1e-10 * wanted;
  });
  double sum = 0;
  for (const double row_sum : times_vector(c.get(), rows, std::vector<double>(columns, 1))) sum += row_sum;
  return {seconds, sum_over_ranks(sum) / static_cast<double>(order * order), passed};
}

}  // namespace twinrack::kernel
