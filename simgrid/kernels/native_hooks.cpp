// On real cores work takes its own time, so there is nothing to account for.
#include <omp.h>

#include "simgrid/kernels/kernel.hpp"

namespace twinrack::kernel {

void start_threads(const Call& call) {
  omp_set_dynamic(0);
  omp_set_num_threads(call.threads);
}

void account(const Call& /*call*/, counts::Counts /*work*/) {}
void account_write(const Call& /*call*/, double /*bytes*/) {}

}  // namespace twinrack::kernel
