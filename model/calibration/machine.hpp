#pragma once

#include <string>

#include "model/base/units.hpp"

namespace twinrack {

/// The part of a real machine that we may use.
struct Machine {
  std::string name, processor;
  int sockets = 1, cores = 1, threads_per_core = 1;
  Mebibytes memory;
  Bytes free_memory;
  Bytes last_cache;  ///< The size of one cache of the last level; 0 if it is not known.
  int last_caches = 1;
};

}  // namespace twinrack
