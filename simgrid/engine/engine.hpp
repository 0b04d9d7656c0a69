#pragma once

#include "model/run/playout.hpp"

namespace simgrid::s4u {
class Engine;
}

namespace twinrack {

/// SimGrid's engine, with the cluster as its platform. A process can have one, once.
class Engine : public Clock {
public:
  explicit Engine(const Cluster& cluster);

  Seconds advance_to(Seconds moment) override;

private:
  /// Never destroyed: the process ends with the run, and taking a large platform apart costs more than building it.
  simgrid::s4u::Engine* engine_;
};

}  // namespace twinrack
