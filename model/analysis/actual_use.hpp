#pragma once

#include <optional>
#include <vector>

#include "model/analysis/playback.hpp"
#include "model/analysis/step_curve.hpp"

namespace twinrack {

/// What jobs did with what they held, over time. As for energy, a job that is known only by its runtime is taken to use
/// all of it. Memory counts by a job's peak, and traffic by its mean over each stint.
class ActualUse {
public:
  /// Fractions of what the job holds.
  struct Use {
    double cores = 1, memory = 1, gpus = 1;
  };
  struct Curves {
    StepCurve cpus, memory, gpus;      ///< In the units of AllocationCurves. Empty unless `is_known()`.
    StepCurve network, read, written;  ///< Bytes a second.
    StepCurve above_idle;              ///< Watts.
  };

  /// `playback` must outlive it.
  explicit ActualUse(const Playback& playback);

  /// Whether any job, or this one, is described by its work.
  bool is_known() const { return !jobs_.empty(); }
  bool is_known(AttemptId id) const { return is_known() && jobs_[id].cores > 0; }
  Use at(AttemptId id, Seconds moment) const;
  /// The core time that it used, over what it held.
  std::optional<double> efficiency(AttemptId id) const;
  /// The programs that run on the login node.
  std::vector<AttemptId> on_login_node(Seconds moment) const { return logins_.at(moment); }

  const Curves& curves() const { return curves_; }
  bool uses_network() const { return uses_network_; }
  bool uses_storage() const { return uses_storage_; }
  /// Of all nodes. Nothing if some node's power is unknown.
  std::optional<Watts> idle_power() const { return idle_power_; }

private:
  struct Described {
    float cores = 0, efficiency = 0, memory = 0;
  };

  void describe_jobs();
  void build_use_curves();
  void build_traffic_curves();
  void build_power_curve();

  const Playback& playback_;
  const History& history_;
  std::vector<Described> jobs_;
  IntervalIndex logins_;
  Curves curves_;
  bool uses_network_ = false, uses_storage_ = false;
  std::optional<Watts> idle_power_;
};

inline BytesPerSecond rate_of(const Stint& stint) { return {stint.bytes / (stint.when.to - stint.when.from).value}; }

}  // namespace twinrack
