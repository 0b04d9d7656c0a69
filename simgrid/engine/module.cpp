#include "simgrid/engine/module.hpp"

#include "simgrid/engine/engine.hpp"

twinrack::SimulatedMachine* twinrack_start_engine(const twinrack::Cluster& cluster, bool runs_steps) {
  return new twinrack::Engine(cluster, runs_steps);
}
