#pragma once

#include <string>

#include "model/base/units.hpp"

/// What the writer of SimGrid's XML and the code that runs on it agree on. No node's name has a blank, so none can
/// clash with these.
namespace twinrack::simgrid_names {

inline constexpr const char* file_server = "file server";

/// A host of one core, whose speed is the node's memory bandwidth in bytes a second.
inline std::string memory_of(const std::string& node) { return node + " memory"; }

/// Properties of a node's host. All but the first are given only for a kernel's run.
namespace property {
inline constexpr const char* core_memory_bandwidth = "core_memory_bandwidth";
/// What one rank has with all its threads: the kernel's operations in a second, and the most bytes from memory.
inline constexpr const char* rank_speed = "rank_speed";
inline constexpr const char* rank_memory_bandwidth = "rank_memory_bandwidth";
/// A MessageCost in seconds and bytes: "LATENCY BANDWIDTH", and then "SIZE TIME" for each overhead.
inline constexpr const char* local_mpi = "local_mpi";
inline constexpr const char* fabric = "fabric";
}  // namespace property

/// SMPI adds this to every message.
inline constexpr Bytes envelope{16};
/// SimGrid scales a route's latency by size, so none may be 0.
inline constexpr Seconds least_latency{1e-9};

}  // namespace twinrack::simgrid_names
