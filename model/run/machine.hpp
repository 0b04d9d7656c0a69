#pragma once

#include <functional>
#include <span>

#include "model/scheduler/decision.hpp"
#include "model/work/steps.hpp"

namespace twinrack {

/// The simulated hardware, and its clock. It runs one step at a time for each job.
class SimulatedMachine {
public:
  virtual ~SimulatedMachine() = default;

  /// Moves on to `moment`, or only until some step ends, and gives the time that it then is.
  virtual Seconds advance_to(Seconds moment) = 0;
  /// The jobs whose step ended in the last advance.
  virtual std::span<const JobIndex> done() const = 0;

  /// `home` is the job's first node, or `login_node`.
  virtual void start(JobIndex job, const Step& step, NodeId home) = 0;
  /// Takes the job's step off the hardware, and leaves in `step` what remains of it.
  virtual void stop(JobIndex job, Step& step) = 0;
};

/// Called once, as late as can be. Without `runs_steps`, only the clock is used.
using MachineSource = std::function<SimulatedMachine&(const Cluster& cluster, bool runs_steps)>;

}  // namespace twinrack
