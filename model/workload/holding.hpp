#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/cluster/cluster.hpp"

namespace twinrack {

/// What a real job was seen to hold on each of some nodes.
struct Holding {
  std::string nodes;  ///< A host list.
  int cpus = 1;
  Mebibytes memory;
  std::vector<GpuGroup> gpus;
};

/// "n[1-2] cpus=4 mem=8000; gpu1 cpus=2 mem=4000 gpus=a100:2,v100:1". Nothing if it is malformed.
std::optional<std::vector<Holding>> parse_holdings(std::string_view text);
std::string to_string(std::span<const Holding> holdings);

}  // namespace twinrack
