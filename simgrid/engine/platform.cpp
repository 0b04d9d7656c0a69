#include "simgrid/engine/platform.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include <simgrid/kernel/routing/NetPoint.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>
#include <simgrid/s4u/NetZone.hpp>

// SimGrid renames much of this API between releases, so all calls that build a platform are in this file.
// It aborts on a repeated name. A node's has no space, so those made here cannot clash with one.
namespace twinrack {
namespace {

namespace s4u = simgrid::s4u;

s4u::Host* add_host(s4u::NetZone& zone, const std::string& name, double speed, std::int64_t cores = 1) {
  return zone.create_host(name, speed)->set_core_count(static_cast<int>(std::clamp<std::int64_t>(cores, 1, no_limit)));
}

/// Links have no latency here: steps account for it. SimGrid would give a flow on a longer path a smaller share.
s4u::LinkInRoute duplex_link(s4u::NetZone& zone, const std::string& owner, BytesPerSecond bandwidth) {
  return {zone.create_split_duplex_link(owner + " link", bandwidth.value)->seal(), s4u::LinkInRoute::Direction::UP};
}

void connect(s4u::NetZone& zone, s4u::Host* host, BytesPerSecond bandwidth) {
  zone.add_route(host->get_netpoint(), nullptr, nullptr, nullptr, {duplex_link(zone, host->get_name(), bandwidth)},
                 true);
}

s4u::Host* add_file_server(s4u::NetZone& zone, const Cluster& cluster) {
  const Storage& storage = cluster.file_server();
  s4u::Host* host = add_host(zone, "file server", cluster.login.core_speed.value);
  const s4u::LinkInRoute up = duplex_link(zone, host->get_name(), cluster.network().bandwidth);
  const s4u::LinkInRoute reads(zone.create_link("disk reads", storage.read_bandwidth.value)->seal());
  const s4u::LinkInRoute writes(zone.create_link("disk writes", storage.write_bandwidth.value)->seal());
  zone.add_route(host->get_netpoint(), nullptr, nullptr, nullptr, {reads, up}, false);
  zone.add_route(nullptr, host->get_netpoint(), nullptr, nullptr,
                 {{up.get_link(), s4u::LinkInRoute::Direction::DOWN}, writes}, false);
  return host;
}

/// A switch below `top`. Without an uplink, its hosts hang on the top switch itself.
s4u::NetZone& add_switch(s4u::NetZone& top, const std::string& name, std::optional<BytesPerSecond> uplink) {
  s4u::NetZone& zone = *s4u::create_star_zone(name)->set_parent(&top);
  std::vector<s4u::LinkInRoute> links;
  if (uplink) links.push_back(duplex_link(top, name, *uplink));
  top.add_route(zone.get_netpoint(), nullptr, zone.create_router(name + " switch"), nullptr, links, true);
  return zone;
}

void add_nodes(s4u::NetZone& top, const Cluster& cluster, bool runs_steps, Hosts& hosts) {
  const Fabric& fabric = cluster.network();
  s4u::NetZone* zone = &top;
  for (NodeId id = 0; id < std::ssize(cluster.nodes); ++id) {
    if (fabric.nodes_per_leaf > 0 && id % fabric.nodes_per_leaf == 0)
      zone = &add_switch(top, "leaf " + std::to_string(cluster.leaf_of(id)), fabric.uplink());
    const std::string& name = cluster.nodes[id].name;
    const NodeGroup& group = cluster.group_of(id);
    hosts.nodes.push_back(add_host(*zone, name, group.figures.core_speed.value, group.cores));
    connect(*zone, hosts.nodes.back(), cluster.link_of(id));
    if (!runs_steps) continue;
    hosts.memory.push_back(add_host(*zone, name + " memory", group.figures.memory_bandwidth.value));
    hosts.scratch.push_back(add_host(*zone, name + " scratch", group.figures.scratch.read_bandwidth.value));
  }
}

void add_pools(s4u::NetZone& zone, const Cluster& cluster) {
  std::vector<std::int64_t> cores(cluster.groups.size());
  for (const Node& node : cluster.nodes) cores[node.group] += cluster.groups[node.group].cores;
  for (std::size_t group = 0; group < cores.size(); ++group) {
    add_host(zone, "group " + std::to_string(group), cluster.groups[group].figures.core_speed.value, cores[group]);
  }
}

}  // namespace

Hosts build_platform(const Cluster& cluster, bool runs_steps) {
  s4u::NetZone& zone = *s4u::create_star_zone("the cluster");
  const LoginNode& login = cluster.login;
  // SimGrid cannot route between a host and a zone beside it.
  s4u::NetZone& services = cluster.network().nodes_per_leaf > 0 ? add_switch(zone, "the services", std::nullopt) : zone;
  Hosts hosts{.login = add_host(services, "login node", login.core_speed.value, login.cores)};
  if (runs_steps || cluster.fabric) {
    connect(services, hosts.login, cluster.network().bandwidth);
    for (int index = 0; index <= std::ssize(cluster.other_logins); ++index) {
      const LoginNode& one = cluster.login_at(index);
      hosts.login_cores.push_back(add_host(zone, "login cores of " + one.name, one.core_speed.value * one.cores));
    }
    hosts.storage = add_file_server(services, cluster);
    add_nodes(zone, cluster, runs_steps, hosts);
  } else {
    add_pools(zone, cluster);
  }
  zone.seal();
  return hosts;
}

}  // namespace twinrack
