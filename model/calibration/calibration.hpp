#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/calibration/machine.hpp"
#include "model/calibration/message_fit.hpp"
#include "model/calibration/trial.hpp"

namespace twinrack {

/// Where a figure came from.
struct Origin {
  std::string how = "assumed";   ///< Starts with "measured", "fitted" or "assumed".
  std::optional<double> spread;  ///< Of the timings behind it, if there were several.
};

/// What the CUDA probe measured, of one GPU.
struct GpuProbe {
  std::string name;
  int count = 0;
  BytesPerSecond triad, copy;
  FlopsPerSecond dgemm;
};

struct Measurements {
  Machine machine;
  std::vector<Trial> trials;  ///< Those of fitting_trials, with their times.
  Curve osu_latency, osu_bandwidth;
  std::optional<GpuProbe> gpu;
};

struct Calibration {
  Machine machine;
  Cluster cluster;  ///< Its nodes, network and storage; nothing of Slurm's.
  /// By the figure's key in a platform file, such as "local_mpi.latency" for a node or "network.latency".
  std::map<std::string, Origin> origins;
  bool disturbed = false;  ///< Other programs slowed some of the trials behind it.
};

/// The figures with which the model gives the median time of each trial. OSU's curves come before our own.
Calibration calibrate(const Measurements& measurements);

}  // namespace twinrack
