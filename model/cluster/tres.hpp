#pragma once

#include <cstdint>
#include <limits>

#include "model/base/units.hpp"

namespace twinrack {

inline constexpr int no_limit = std::numeric_limits<int>::max();

/// Slurm's trackable resources, as far as they are modelled.
struct Tres {
  std::int64_t cpus = 0;
  Mebibytes memory;
  std::int64_t gpus = 0;
  std::int64_t nodes = 0;

  constexpr Tres& operator+=(const Tres& other) {
    return *this = {cpus + other.cpus, memory + other.memory, gpus + other.gpus, nodes + other.nodes};
  }
  constexpr Tres& operator-=(const Tres& other) {
    return *this = {cpus - other.cpus, memory - other.memory, gpus - other.gpus, nodes - other.nodes};
  }
  bool operator==(const Tres&) const = default;
};

inline constexpr Tres unlimited_tres{no_limit, Mebibytes{std::numeric_limits<std::int64_t>::max()}, no_limit, no_limit};

/// TRESBillingWeights or PriorityWeightTRES.
struct TresWeights {
  double cpu = 0;
  double memory = 0;  ///< For billing, per mebibyte.
  double gpu = 0;
  double node = 0;
};

}  // namespace twinrack
