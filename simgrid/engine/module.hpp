#pragma once

#include "model/run/machine.hpp"

/// The way into engine.so, which holds all that links SimGrid. The engine lives until the process ends.
extern "C" [[gnu::visibility("default")]] twinrack::SimulatedMachine* twinrack_start_engine(
    const twinrack::Cluster& cluster, bool runs_steps);
