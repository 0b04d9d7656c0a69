#include "simgrid/engine/module.hpp"

#include "simgrid/engine/engine.hpp"

twinrack::Clock* twinrack_start_engine(const twinrack::Cluster& cluster) { return new twinrack::Engine(cluster); }
