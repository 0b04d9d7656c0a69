// Pi from the share of random points that fall in a quarter circle. Each iteration draws new points and sums the hits.
#include <cmath>
#include <numbers>

#include "simgrid/kernels/kernel.hpp"

namespace twinrack::kernel {
namespace {

VECTORISED std::int64_t hits_among(std::uint64_t first, std::int64_t count) {
  std::int64_t hits = 0;
#pragma omp simd reduction(+ : hits)
  for (std::int64_t i = 0; i < count; ++i) {
    const std::uint64_t bits = random_bits(first + i);
    const std::uint64_t x = bits >> 33;
    const std::uint64_t y = bits & 0x7fff'ffff;
    hits += static_cast<std::int64_t>(1 - ((x * x + y * y) >> 62));
  }
  return hits;
}

}  // namespace

Outcome montecarlo(const Call& call) {
  const Slice own = call.own(call.size);
  double hits = 0;
  const double seconds = timed([&] {
    for (int done = 0; done < call.iterations; ++done) {
      const std::uint64_t first = static_cast<std::uint64_t>(done) * call.size + own.first;
      std::int64_t own_hits = 0;
#pragma omp parallel for schedule(static) reduction(+ : own_hits)
      for (int thread = 0; thread < call.threads; ++thread) {
        const Slice part = slice(own.count, call.threads, thread);
        own_hits += hits_among(first + part.first, part.count);
      }
      account(call, counts::montecarlo(own.count));
      hits += sum_over_ranks(static_cast<double>(own_hits));
    }
  });

  using std::numbers::pi;
  const double samples = static_cast<double>(call.size) * call.iterations;
  const double estimate = 4 * hits / samples;
  const double standard_error = std::sqrt(pi * (4 - pi) / samples);
  return {seconds, estimate, std::abs(estimate - pi) < 6 * standard_error};
}

}  // namespace twinrack::kernel
