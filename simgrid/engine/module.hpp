#pragma once

#include "model/run/playout.hpp"

/// The way into engine.so, which holds all that links SimGrid. The engine lives until the process ends.
extern "C" [[gnu::visibility("default")]] twinrack::Clock* twinrack_start_engine(const twinrack::Cluster& cluster);
