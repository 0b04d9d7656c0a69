// Sums a vector of doubles over all ranks. Each holds a different share of the same vector, and the shares add up to
// 1. The answer is the mean of the sum.
#include <algorithm>
#include <cmath>

#include "simgrid/kernels/array.hpp"
#include "simgrid/kernels/kernel.hpp"

namespace twinrack::kernel {

Outcome allreduce(const Call& call) {
  const double share = (call.rank + 1) / (0.5 * call.ranks * (call.ranks + 1));
  const Array<double> own = filled(call.size, [share](std::int64_t i) { return share * random_fraction(i); });
  const Array<double> sums = allocate<double>(call.size);
  const auto reduce = [&] {
    MPI_Allreduce(own.get(), sums.get(), static_cast<int>(call.size), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  };

  // The first sets up the connections.
  reduce();
  std::fill_n(sums.get(), call.size, 0.0);
  const double seconds = timed([&] {
    for (int done = 0; done < call.iterations; ++done) {
      reduce();
      account(call, counts::allreduce(call.size, call.threads));
    }
  });

  double total = 0;
  bool passed = true;
  for (std::int64_t i = 0; i < call.size; ++i) {
    total += sums[i];
    passed = passed && std::abs(sums[i] - random_fraction(i)) <= 1e-10;
  }
  return {seconds, total / static_cast<double>(call.size), passed};
}

}  // namespace twinrack::kernel
