#pragma once

#include <set>
#include <unordered_map>
#include <vector>

#include <simgrid/forward.h>

#include "model/run/machine.hpp"
#include "simgrid/engine/platform.hpp"

namespace twinrack {

/// SimGrid's engine, with the cluster as its platform. A process can have one, once. There is no actor: each step is
/// a few activities that are started from outside, which is ten times as fast.
class Engine : public SimulatedMachine {
public:
  Engine(const Cluster& cluster, bool runs_steps);

  Seconds advance_to(Seconds moment) override;
  std::span<const JobIndex> done() const override { return done_; }
  void start(JobIndex job, const Step& step, NodeId home) override;
  void stop(JobIndex job, Step& step) override;

private:
  struct Task {
    JobIndex job = 0;
    std::vector<simgrid::s4u::ActivityPtr> activities;  ///< One for each flow, or one in all.
    int unfinished = 0;
    double home_speed = 1;
  };

  simgrid::s4u::ActivityPtr start_flow(const Flow& flow) const;
  /// Until `moment`, or until a step is done.
  void run_towards(Seconds moment);
  void on_completion(const simgrid::s4u::Activity& activity);

  /// Never destroyed: the process ends with the run, and taking a large platform apart costs more than building it.
  simgrid::s4u::Engine* engine_;
  Hosts hosts_;
  Seconds now_;
  std::unordered_map<JobIndex, Task> tasks_;
  std::unordered_map<const simgrid::s4u::Activity*, Task*> owners_;
  std::vector<JobIndex> done_;
  std::vector<simgrid::s4u::ActivityPtr> cancelled_;
  /// SimGrid leaves `run_until` when this is not empty. It has no other way to stop early.
  std::set<simgrid::s4u::Activity*> stop_signal_;
};

}  // namespace twinrack
