#pragma once

#include <chrono>

#include "model/base/units.hpp"

namespace twinrack {

/// The hardware threads that this process may run on.
int usable_cpus();

/// How busy other programs, and other guests of a virtual machine's host, keep our CPUs from now on. Programs that
/// we have started and waited for are ours. Contention for memory, caches and disks is not seen.
class Interference {
public:
  /// On average.
  double cpus_taken() const;

private:
  static Seconds time_of_others();

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Seconds before_ = time_of_others();
};

}  // namespace twinrack
