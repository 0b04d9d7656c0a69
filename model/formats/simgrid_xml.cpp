#include "model/formats/simgrid_xml.hpp"

#include <algorithm>
#include <cstdint>
#include <tuple>

#include <fmt/format.h>

#include "model/formats/simgrid_names.hpp"
#include "model/formats/simgrid_tables.hpp"
#include "model/work/mpi_protocol.hpp"

namespace twinrack {
namespace {

std::string xml_attribute(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    switch (c) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

/// One switch is a star. A fat tree is a star for each leaf, joined through a spine that holds the file server.
class XmlWriter {
public:
  XmlWriter(const Cluster& cluster, const Sink& sink) : cluster_(cluster), fabric_(cluster.network()), sink_(sink) {}

  void write(std::span<const SmpiHost> hosts) {
    line(R"(<?xml version="1.0"?>)");
    line(R"(<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">)");
    line(R"(<platform version="4.1">)");
    write_config(hosts);
    if (fabric_.nodes_per_leaf == 0) {
      write_star("the switch", hosts, true);
    } else {
      std::vector<SmpiHost> ascending(hosts.begin(), hosts.end());
      std::ranges::sort(ascending, {}, &SmpiHost::node);
      write_tree(ascending);
    }
    line("</platform>");
    if (text_.size() > 0) sink_({text_.data(), text_.size()});
  }

private:
  template <class... Values>
  void line(fmt::format_string<Values...> format, Values&&... values) {
    constexpr std::size_t piece = 1 << 17;
    fmt::format_to(fmt::appender(text_), format, std::forward<Values>(values)...);
    text_.push_back('\n');
    if (text_.size() < piece) return;
    sink_({text_.data(), text_.size()});
    text_.clear();
  }

  template <class Value>
  void property(std::string_view id, const Value& value) {
    line(R"(  <prop id="{}" value="{}"/>)", id, value);
  }

  void link(std::string_view owner, std::string_view role, BytesPerSecond bandwidth, Seconds latency,
            std::string_view sharing = "SHARED") {
    line(R"(<link id="{} {}" bandwidth="{}Bps" latency="{}s" sharing_policy="{}"/>)", owner, role, bandwidth.value,
         latency.value, sharing);
  }

  void write_config(std::span<const SmpiHost> hosts) {
    const NodeFigures& first = cluster_.group_of(hosts.front().node).figures;
    line("<config>");
    // SimGrid's defaults are for TCP: a window, acknowledgements, and shares that favour short routes.
    property("network/TCP-gamma", 1e30);
    property("network/crosstraffic", 0);
    property("network/weight-S", 0);
    property("smpi/bw-factor", "0:1");
    const MessageTables tables = message_tables(hosts.size() == 1 ? first.local_mpi : fabric_, first.local_mpi);
    property("smpi/lat-factor", tables.latency_factors);
    property("smpi/or", tables.receive_overheads);
    property("smpi/async-small-thresh", eager_limit.value);
    property("smpi/send-is-detached-thresh", eager_limit.value);
    property("smpi/coll-selector", "ompi");
    property("smpi/host-speed", fmt::format("{}f", first.core_speed.value));
    line("</config>");
  }

  void write_node(const SmpiHost& host, const std::string& id) {
    const NodeGroup& group = cluster_.group_of(host.node);
    const NodeFigures& figures = group.figures;
    line(R"(<host id="{}" speed="{}f" core="{}">)", id, figures.core_speed.value, group.cores);
    property(simgrid_names::property::core_memory_bandwidth, figures.core_memory_bandwidth.value);
    for (const auto& [key, value] : host.properties) property(xml_attribute(key), xml_attribute(value));
    line("</host>");
    line(R"(<host id="{}" speed="{}f"/>)", simgrid_names::memory_of(id), figures.memory_bandwidth.value);
    for (const char* way : {"up", "down"}) link(id, way, cluster_.link_of(host.node), route_latency(fabric_) / 2);
    link(id, "copy", figures.local_mpi.bandwidth, route_latency(figures.local_mpi), "FATPIPE");
    link(id, "bus", local_mpi_bus(figures), {});
  }

  void write_file_server() {
    const Storage& server = cluster_.file_server();
    const char* const id = simgrid_names::file_server;
    line(R"(<host id="{}" speed="1f"/>)", id);
    link(id, "up", std::min(server.read_bandwidth, fabric_.bandwidth), route_latency(fabric_) / 2);
    link(id, "down", std::min(server.write_bandwidth, fabric_.bandwidth), route_latency(fabric_) / 2);
  }

  void write_star(std::string_view name, std::span<const SmpiHost> hosts, bool has_file_server) {
    std::vector<std::string> ids;
    for (const SmpiHost& host : hosts) ids.push_back(xml_attribute(cluster_.nodes[host.node].name));
    const auto plug_in = [&](std::string_view id) { line(R"(<host_link id="{0}" up="{0} up" down="{0} down"/>)", id); };

    line(R"(<zone id="{}" routing="Cluster">)", name);
    line(R"(<router id="{} ports"/>)", name);
    for (std::size_t i = 0; i < hosts.size(); ++i) write_node(hosts[i], ids[i]);
    if (has_file_server) write_file_server();
    for (const std::string& id : ids) plug_in(id);
    if (has_file_server) plug_in(simgrid_names::file_server);
    for (const std::string& id : ids)
      line(R"(<route src="{0}" dst="{0}"><link_ctn id="{0} copy"/><link_ctn id="{0} bus"/></route>)", id);
    line("</zone>");
  }

  void write_tree(std::span<const SmpiHost> hosts) {
    line(R"(<zone id="the fabric" routing="DijkstraCache">)");
    write_star("the spine", {}, true);
    std::vector<std::string> leaves;
    while (!hosts.empty()) {
      const int leaf = cluster_.leaf_of(hosts.front().node);
      std::size_t count = 1;
      while (count < hosts.size() && cluster_.leaf_of(hosts[count].node) == leaf) ++count;
      write_star(leaves.emplace_back(fmt::format("leaf {}", leaf)), hosts.first(count), false);
      hosts = hosts.subspan(count);
    }
    for (const std::string& leaf : leaves) link(leaf, "uplink", fabric_.uplink(), {}, "SPLITDUPLEX");
    for (const std::string& leaf : leaves) {
      line(R"(<zoneRoute src="{0}" dst="the spine" gw_src="{0} ports" gw_dst="the spine ports">)"
           R"(<link_ctn id="{0} uplink" direction="UP"/></zoneRoute>)",
           leaf);
    }
    line("</zone>");
  }

  const Cluster& cluster_;
  const Fabric& fabric_;
  const Sink& sink_;
  fmt::memory_buffer text_;
};

}  // namespace

std::vector<SmpiHost> all_hosts(const Cluster& cluster) {
  std::vector<SmpiHost> hosts(cluster.nodes.size());
  for (NodeId node = 0; node < std::ssize(hosts); ++node) hosts[node] = {node, cluster.group_of(node).cores};
  std::vector<int> sizes(cluster.groups.size());
  for (const Node& node : cluster.nodes) ++sizes[node.group];
  std::ranges::stable_sort(hosts, {}, [&](const SmpiHost& host) {
    const int group = cluster.nodes[host.node].group;
    return std::tuple(!cluster.groups[group].on_fabric, -sizes[group], group);
  });
  return hosts;
}

void write_simgrid_xml(const Cluster& cluster, std::span<const SmpiHost> hosts, const Sink& sink) {
  XmlWriter(cluster, sink).write(hosts);
}

void write_hostfile(const Cluster& cluster, std::span<const SmpiHost> hosts, const Sink& sink) {
  // For NAME:COUNT, smpirun needs Python and writes in the working folder, so a line for each slot is safer. But it
  // reads a colon in any name that way.
  constexpr std::int64_t most_lines = 1'000'000;
  std::int64_t slots = 0;
  bool has_colon = false;
  for (const SmpiHost& host : hosts) {
    slots += host.slots;
    has_colon |= cluster.nodes[host.node].name.find(':') != std::string::npos;
  }
  for (const SmpiHost& host : hosts) {
    const std::string& name = cluster.nodes[host.node].name;
    std::string lines;
    if (has_colon || slots > most_lines) {
      lines = fmt::format("{}:{}\n", name, host.slots);
    } else {
      for (int slot = 0; slot < host.slots; ++slot) lines.append(name).push_back('\n');
    }
    sink(lines);
  }
}

}  // namespace twinrack
