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

/// Works out each attempt's when it is asked for, since a table of them would be a fifth of a large run's memory.
class ConsumptionMeter {
public:
  /// `run` must outlive it.
  ConsumptionMeter(const Run& run, Period period);

  /// All zero if no job is described by its work and no node's power is known.
  Consumption at(AttemptId id) const;

private:
  struct Work {
    double cores_used = 0, gpus_used = 0;
    bool described = false;
  };

  const Run& run_;
  Period period_;
  bool has_power_;
  std::vector<Work> work_;  ///< By attempt. Empty if no job has a program.
  std::vector<Seconds> suspended_;
};

inline ConsumptionMeter consumption_of(const Run& run, Period period) { return {run, period}; }

/// Of all nodes with their GPUs. Nothing if some node's is unknown.
std::optional<Power> power_of(const Cluster& cluster);

}  // namespace twinrack
