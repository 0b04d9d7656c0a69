#pragma once

#include <vector>

#include "model/cluster/cluster.hpp"
#include "model/formats/platform/node_finder.hpp"
#include "model/formats/platform/reading.hpp"

namespace twinrack {

/// In the order written, without those that have no node below them.
std::vector<Switch> read_switches(const Field& switches, NodeFinder& finder, Reading& reading);

}  // namespace twinrack
