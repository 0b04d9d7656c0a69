#include "simgrid/engine/platform.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <simgrid/s4u/Disk.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>
#include <simgrid/s4u/NetZone.hpp>

// SimGrid renames much of this API between releases, so all calls that build a platform are in this file.
namespace twinrack {
namespace {

namespace s4u = simgrid::s4u;

s4u::Host* add_host(s4u::NetZone& zone, const std::string& name, FlopsPerSecond speed, std::int64_t cores) {
  const auto count = static_cast<int>(std::clamp<std::int64_t>(cores, 1, no_limit));
  return zone.create_host(name, speed.value)->set_core_count(count);
}

void connect(s4u::NetZone& zone, s4u::Host* host, const Fabric& fabric) {
  // A message crosses two links, so each has half the latency.
  const s4u::Link* link = zone.create_split_duplex_link(host->get_name() + " link", fabric.bandwidth.value)
                              ->set_latency(fabric.latency.value / 2)
                              ->seal();
  zone.add_route(host->get_netpoint(), nullptr, nullptr, nullptr, {{link, s4u::LinkInRoute::Direction::UP}}, true);
}

}  // namespace

void build_platform(const Cluster& cluster) {
  // SimGrid aborts on a repeated name. A node's has no space, so these cannot clash with one.
  s4u::NetZone& zone = *s4u::create_star_zone("the cluster");
  std::vector<s4u::Host*> on_fabric{
      add_host(zone, "login " + cluster.login.name, cluster.login.core_speed, cluster.login.cores)};
  if (cluster.storage) {
    const Storage& storage = *cluster.storage;
    on_fabric.push_back(add_host(zone, "storage " + storage.name, cluster.login.core_speed, 1));
    on_fabric.back()->create_disk("array", storage.read_bandwidth.value, storage.write_bandwidth.value)->seal();
  }

  if (cluster.fabric) {
    for (const Node& node : cluster.nodes) {
      const NodeGroup& group = cluster.groups[node.group];
      s4u::Host* host = add_host(zone, node.name, group.figures.core_speed, group.cores);
      if (group.on_fabric) on_fabric.push_back(host);
    }
    for (s4u::Host* host : on_fabric) connect(zone, host, *cluster.fabric);
  } else {
    std::vector<std::int64_t> cores(cluster.groups.size());
    for (const Node& node : cluster.nodes) cores[node.group] += cluster.groups[node.group].cores;
    for (std::size_t group = 0; group < cores.size(); ++group) {
      add_host(zone, "group " + std::to_string(group), cluster.groups[group].figures.core_speed, cores[group]);
    }
  }
  zone.seal();
}

}  // namespace twinrack
