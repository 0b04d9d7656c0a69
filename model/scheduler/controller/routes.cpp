#include "model/scheduler/controller/routes.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "model/base/text.hpp"
#include "model/scheduler/placement/shaping.hpp"

namespace twinrack {

Routes::Routes(Selector& selector, const Directory& directory, History& history)
    : selector_(selector), directory_(directory), history_(history), limits_(directory) {}

const Route& Routes::route(const ResourceRequest& request, Symbol partitions, bool ignore_max_nodes) {
  const RouteKey key{request, partitions, ignore_max_nodes};
  const auto known = routes_.find(key);
  return known != routes_.end() ? known->second : routes_.emplace(key, make_route(key)).first->second;
}

std::vector<Shape> Routes::shapes_in(int partition, const RouteKey& key) {
  std::vector<Shape> shapes;
  for (const std::vector<int>& set : selector_.cluster().partitions[partition].routes) {
    for (const int target : set) {
      Shape shape = shape_request(key.request, target, key.ignore_max_nodes, selector_);
      if (shape.refusal.empty() && shape.impossible.empty()) shapes.push_back(std::move(shape));
    }
    if (!shapes.empty()) return shapes;
  }
  shapes.push_back(shape_request(key.request, partition, key.ignore_max_nodes, selector_));
  return shapes;
}

Route Routes::make_route(const RouteKey& key) {
  const std::vector<Partition>& all = selector_.cluster().partitions;
  Route route{.request = static_cast<int>(history_.requests.size())};
  history_.requests.push_back(key.request);
  const auto add = [&](std::vector<Partition>::const_iterator partition) {
    for (Shape& shape : shapes_in(static_cast<int>(partition - all.begin()), key)) {
      if (std::ranges::count(route.shapes, shape.partition, &Shape::partition) > 0) continue;
      shape.number = shape_count_++;
      route.shapes.push_back(std::move(shape));
    }
  };

  for (const std::string_view name : split(key.partitions.str(), ",")) {
    const auto partition = std::ranges::find(all, Symbol(name), &Partition::name);
    if (partition == all.end()) {
      route.refusal = Symbol(fmt::format("Invalid partition name specified: there is no partition {}", name));
      return route;
    }
    add(partition);
  }
  if (route.shapes.empty()) {
    const auto partition = std::ranges::find_if(all, &Partition::is_default);
    if (partition == all.end()) {
      route.refusal = Symbol("No partition specified or system default partition");
    } else {
      add(partition);
    }
  }
  return route;
}

const Owner& Routes::owner(const Job& job, Symbol qos, int partition) {
  const auto [known, is_new] = owners_.try_emplace({job.user, job.account, qos, partition, job.recorded.is_logged});
  Owner& owner = known->second;
  if (is_new) {
    const Cluster& cluster = selector_.cluster();
    owner.user = job.user;
    owner.member =
        directory_.find(job.user, job.account, qos, cluster.partitions[partition].name, job.recorded.is_logged);
    if (cluster.slurm.enforce_limits) {
      owner.limits = limits_.of(job.user, owner.member, directory_.find_qos(cluster.partitions[partition].qos));
    }
  }
  return owner;
}

}  // namespace twinrack
