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

Route Routes::make_route(const RouteKey& key) {
  const std::vector<Partition>& all = selector_.cluster().partitions;
  Route route{.request = static_cast<int>(history_.requests.size())};
  history_.requests.push_back(key.request);
  const auto add = [&](std::vector<Partition>::const_iterator partition) {
    const auto index = static_cast<int>(partition - all.begin());
    if (std::ranges::count(route.shapes, index, &Shape::partition) > 0) return;
    route.shapes.push_back(shape_request(key.request, index, key.ignore_max_nodes, selector_));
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
