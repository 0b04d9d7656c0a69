#pragma once

#include <vector>

#include "app/gui/cluster/cluster_layout.hpp"

namespace twinrack::gui {

/// Fills `area` with a card for each node group, arranged so that the nodes are as large as they can be.
std::vector<NodeBlock> pack_nodes(const Cluster& cluster, const QRectF& area, double em, double gap);

}  // namespace twinrack::gui
