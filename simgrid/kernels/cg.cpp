// Conjugate gradients for Poisson's equation on a square, A x = b, with the five-point matrix applied and not stored.
// The answer is the mean of b x.
#include <cmath>

#include "simgrid/kernels/grid.hpp"

namespace twinrack::kernel {
namespace {

/// q = A p along a row. Gives p q.
VECTORISED double apply_to_row(double* q, const double* p, std::int64_t stride, std::int64_t columns) {
  double dot = 0;
#pragma omp simd reduction(+ : dot)
  for (std::int64_t j = 0; j < columns; ++j) {
    q[j] = 4 * p[j] - ((p[j - 1] + p[j + 1]) + (p[j - stride] + p[j + stride]));
    dot += p[j] * q[j];
  }
  return dot;
}

/// Moves x along p, and the residual r with it. Gives r r.
VECTORISED double step_row(double* x, double* r, const double* p, const double* q, double step, std::int64_t columns) {
  double dot = 0;
#pragma omp simd reduction(+ : dot)
  for (std::int64_t j = 0; j < columns; ++j) {
    x[j] += step * p[j];
    r[j] -= step * q[j];
    dot += r[j] * r[j];
  }
  return dot;
}

VECTORISED void turn_row(double* p, const double* r, double kept, std::int64_t columns) {
#pragma omp simd
  for (std::int64_t j = 0; j < columns; ++j) p[j] = r[j] + kept * p[j];
}

/// Over this rank's rows.
template <class OfRow>
double sum_of_rows(const Grid& grid, OfRow of_row) {
  double sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum)
  for (std::int64_t i = 0; i < grid.rows(); ++i) sum += of_row(i);
  return sum;
}

template <class OfPoint>
double sum_of_all_points(const Grid& grid, OfPoint of_point) {
  return sum_over_ranks(sum_of_rows(grid, [&](std::int64_t i) {
    double sum = 0;
    for (std::int64_t j = 0; j < grid.columns(); ++j) sum += of_point(i, j);
    return sum;
  }));
}

double apply_matrix(Grid& product, Grid& vector) {
  vector.exchange_halo();
  return sum_of_rows(vector, [&](std::int64_t i) {
    return apply_to_row(product.row(i), vector.row(i), vector.stride(), vector.columns());
  });
}

}  // namespace

Outcome cg(const Call& call) {
  const std::int64_t columns = call.size;
  const auto b = [columns](std::int64_t i, std::int64_t j) { return random_fraction(i * columns + j) - 0.5; };
  Grid x(call);
  Grid r(call, b);
  Grid p(call, b);
  Grid q(call);
  const double bb = sum_of_all_points(r, [&](std::int64_t i, std::int64_t j) { return r.row(i)[j] * r.row(i)[j]; });

  double rr = bb;
  double descent = 0;
  p.exchange_halo();
  const double seconds = timed([&] {
    for (int done = 0; done < call.iterations; ++done) {
      const double own_pq = apply_matrix(q, p);
      account(call, counts::cg(x.rows() * columns));
      const double pq = sum_over_ranks(own_pq);
      // Once it has converged it does the same work and stands still, or it would end by dividing 0 by 0.
      const double step = rr > 1e-28 * bb ? rr / pq : 0;
      const double next_rr = sum_over_ranks(sum_of_rows(
          x, [&](std::int64_t i) { return step_row(x.row(i), r.row(i), p.row(i), q.row(i), step, columns); }));
      const double kept = step == 0 ? 0 : next_rr / rr;
#pragma omp parallel for schedule(static)
      for (std::int64_t i = 0; i < p.rows(); ++i) turn_row(p.row(i), r.row(i), kept, columns);
      descent += step * rr;
      rr = next_rr;
    }
  });

  // The residual that was carried along must be b - A x, and conjugate steps add up to b x.
  apply_matrix(q, x);
  const auto own_b = [&](std::int64_t i, std::int64_t j) { return b(x.first_row() + i, j); };
  const double drift = sum_of_all_points(x, [&](std::int64_t i, std::int64_t j) {
    const double difference = own_b(i, j) - q.row(i)[j] - r.row(i)[j];
    return difference * difference;
  });
  const double bx = sum_of_all_points(x, [&](std::int64_t i, std::int64_t j) { return own_b(i, j) * x.row(i)[j]; });
  return {seconds, bx / static_cast<double>(columns * columns),
          drift <= 1e-16 * bb && bx > 0 && std::abs(bx - descent) <= 1e-4 * bx};
}

}  // namespace twinrack::kernel
