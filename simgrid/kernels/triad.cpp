// STREAM's triad, a = b + s c, with ordinary stores. The answer is the mean of a.
#include <cmath>

#include "simgrid/kernels/array.hpp"
#include "simgrid/kernels/kernel.hpp"

namespace twinrack::kernel {
namespace {

VECTORISED void add_scaled(double* a, const double* b, double scale, const double* c, Slice part) {
#pragma omp simd
  for (std::int64_t i = part.first; i < part.first + part.count; ++i) a[i] = b[i] + scale * c[i];
}

}  // namespace

Outcome triad(const Call& call) {
  const Slice own = call.own(call.size);
  const auto b_at = [own](std::int64_t i) { return static_cast<double>((own.first + i) % 1'024); };
  const auto c_at = [own](std::int64_t i) { return static_cast<double>((own.first + i) % 8 + 1); };
  const Array<double> a = filled(own.count, [](std::int64_t) { return 0.0; });
  const Array<double> b = filled(own.count, b_at);
  const Array<double> c = filled(own.count, c_at);

  const double seconds = timed([&] {
    for (int done = 0; done < call.iterations; ++done) {
#pragma omp parallel for schedule(static)
      for (int thread = 0; thread < call.threads; ++thread)
        add_scaled(a.get(), b.get(), done + 1, c.get(), slice(own.count, call.threads, thread));
      account(call, counts::triad(own.count));
    }
  });

  // Whole numbers throughout, so the check is exact.
  double sum = 0;
  double error = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum, error)
  for (std::int64_t i = 0; i < own.count; ++i) {
    sum += a[i];
    error += std::abs(a[i] - (b_at(i) + call.iterations * c_at(i)));
  }
  return {seconds, sum_over_ranks(sum) / static_cast<double>(call.size), error == 0};
}

}  // namespace twinrack::kernel
