#pragma once

#include <array>
#include <string_view>

#include "model/cluster/cluster.hpp"
#include "model/formats/field.hpp"

namespace twinrack {

/// The keys of a node group that read_node_figures takes.
inline constexpr auto node_figure_keys =
    std::to_array<std::string_view>({"speed", "smt_gain", "memory_bandwidth", "core_memory_bandwidth", "kernel_speeds",
                                     "local_mpi", "ethernet", "scratch", "power", "gpu"});

NodeFigures read_node_figures(const Field& group);

/// The platform's `login`, `network` and `storage`.
void read_services(const Field& platform, Cluster& cluster);

}  // namespace twinrack
