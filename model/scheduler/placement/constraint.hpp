#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/cluster/cluster.hpp"

namespace twinrack {

/// A --constraint, worked out for a cluster.
struct Constraint {
  /// Which node groups qualify. "[a|b]" gives one such choice for each feature: all nodes must come from one of them.
  std::vector<std::vector<bool>> choices;
  /// "a*2": counts are not modelled, and any node with one of the counted features qualifies.
  bool has_counts = false;
};

/// Nothing if Slurm would answer "Invalid feature specification".
std::optional<Constraint> evaluate_constraint(std::string_view text, const Cluster& cluster);

}  // namespace twinrack
