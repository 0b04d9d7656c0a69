#pragma once

#include <optional>
#include <vector>

#include "model/analysis/period.hpp"

/// What jobs used of what they held, and the energy that took. docs/model.md has the power model.
namespace twinrack {

/// What an allocation draws.
struct Draw {
  double cores = 0;
  Power of_cores, of_gpus;
  bool known = true;

  /// What so many cores and GPUs at work add to the idle power.
  Watts above_idle(double busy_cores, double busy_gpus, double gpus) const {
    return (of_cores.busy - of_cores.idle) * (busy_cores / cores) +
           (gpus > 0 ? (of_gpus.busy - of_gpus.idle) * (busy_gpus / gpus) : Watts{});
  }
};

Draw draw_of(const Run& run, const Attempt& job);

struct Consumption {
  /// Core-seconds and GPU-seconds. A job that is known only by its runtime is taken to use all that it holds.
  double cores_held = 0, cores_used = 0, gpus_held = 0, gpus_used = 0;
  bool described = false;  ///< By its work, so that what it used is known.
  /// Its cores' and GPUs' part of the nodes' idle power, and what its work adds. Nothing if a node's power is unknown.
  std::optional<Joules> energy;
  Joules above_idle;
};

/// By attempt, within `period`. Empty if no job is described by its work and no node's power is known.
std::vector<Consumption> consumption_of(const Run& run, Period period);

/// Of all nodes, whether idle or not. Nothing if some node's power is unknown.
std::optional<Joules> cluster_energy(const Cluster& cluster, const std::vector<Consumption>& jobs, Period period);

}  // namespace twinrack
