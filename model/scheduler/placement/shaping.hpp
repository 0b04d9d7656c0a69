#pragma once

#include "model/scheduler/placement/selector.hpp"
#include "model/scheduler/placement/shape.hpp"

namespace twinrack {

/// Applies a partition's defaults and limits to a request, and tries it on an idle cluster.
Shape shape_request(const ResourceRequest& request, int partition, bool ignore_max_nodes, Selector& selector);

}  // namespace twinrack
