#pragma once

#include <string>

#include "model/base/units.hpp"

/// What the writer of SimGrid's XML and the code that runs on it agree on. No node's name has a blank, so none can
/// clash with these.
namespace twinrack::simgrid_names {

inline constexpr const char* file_server = "file server";

/// A host of one core, whose speed is the node's memory bandwidth in bytes a second.
inline std::string memory_of(const std::string& node) { return node + " memory"; }

/// SMPI adds this to every message.
inline constexpr Bytes envelope{16};
/// SimGrid scales a route's latency by size, so none may be 0.
inline constexpr Seconds least_latency{1e-9};

}  // namespace twinrack::simgrid_names
