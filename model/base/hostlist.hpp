#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/input_error.hpp"

namespace twinrack {

/// The most nodes in a cluster, and so in a host list.
inline constexpr std::size_t max_nodes = 1'000'000;

/// "n[1-3,07],gpu1" as names, in the order written. Throws InputError if malformed or longer than max_nodes.
std::vector<std::string> expand_hostlist(std::string_view list, Location where = {});

/// The inverse, as Slurm prints it. Names stay in the order given.
std::string compress_hostlist(std::span<const std::string> names);

/// Slurm's order of nodes: by name, with digits compared as numbers, so that n2 comes before n10.
bool node_name_less(std::string_view a, std::string_view b);

}  // namespace twinrack
