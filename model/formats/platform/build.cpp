#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "model/base/hostlist.hpp"
#include "model/base/text.hpp"
#include "model/formats/platform.hpp"
#include "model/formats/platform/accounting_keys.hpp"
#include "model/formats/platform/hardware_figures.hpp"
#include "model/formats/platform/node_finder.hpp"
#include "model/formats/platform/node_groups.hpp"
#include "model/formats/platform/partitions.hpp"
#include "model/formats/platform/slurm_section.hpp"
#include "model/formats/platform/slurm_values.hpp"
#include "model/formats/platform/switches.hpp"

namespace twinrack {
namespace {

constexpr int latest_format = 1;

void read_uncounted_resources(const Field& platform, const Reading& reading, SlurmSettings& slurm) {
  slurm.has_licenses = !reading.slurm_defaults || platform["slurm"]["Licenses"];
  if (reading.slurm_defaults) slurm.largest_tmp_disk = Mebibytes{};
  for (const Field& group : platform["nodes"].entries()) {
    for (const std::string& gres : group["other_gres"].words()) {
      slurm.gres_types.emplace_back(gres.substr(0, gres.find(':')));
    }
    slurm.largest_tmp_disk = std::max(slurm.largest_tmp_disk, group["tmp_disk"].memory());
  }
}

void read_down_nodes(const Field& down, NodeFinder& finder, Cluster& cluster, Reading& reading) {
  const std::vector<NodeId> nodes = finder.find(down);
  for (const NodeId node : nodes) cluster.nodes[node].starts_down = true;
  if (nodes.empty()) return;
  reading.notes.push_back(
      fmt::format("down or drained from the start: {}; to use them, add --set down=", name_some(cluster, nodes)));
}

/// Notes the nodes that none of `holders`, partitions or switches, has.
template <class Holder>
void note_strays(const Cluster& cluster, const std::vector<Holder>& holders, std::string_view remark,
                 Reading& reading) {
  if (holders.empty()) return;
  if (std::ranges::any_of(holders, [&](const Holder& holder) { return holder.nodes.size() == cluster.nodes.size(); }))
    return;
  std::vector<bool> held(cluster.nodes.size());
  for (const Holder& holder : holders) {
    for (const NodeId node : holder.nodes) held[node] = true;
  }
  std::vector<NodeId> strays;
  for (NodeId node = 0; node < std::ssize(held); ++node) {
    if (!held[node]) strays.push_back(node);
  }
  if (!strays.empty()) reading.notes.push_back(fmt::format("{}: {}", remark, name_some(cluster, strays)));
}

void read_node_sets(const Field& platform, const SlurmSection& slurm, Cluster& cluster, Reading& reading) {
  NodeFinder finder(cluster, platform["nodes"]);
  const Document one_partition = partition_of_all_nodes(platform.where());
  const bool is_implied = platform["partitions"].entries().empty() && !reading.slurm_defaults;
  cluster.partitions = read_partitions(is_implied ? Field(one_partition, "partitions") : platform["partitions"],
                                       cluster, slurm, finder, reading);
  note_strays(cluster, cluster.partitions, "in no partition, so never used", reading);
  read_down_nodes(platform["down"], finder, cluster, reading);

  if (slurm.uses_switches) cluster.switches = read_switches(platform["switches"], finder, reading);
  note_strays(cluster, cluster.switches, "under no switch", reading);
  if (slurm.uses_switches && reading.slurm_defaults && !platform["switches"]) {
    reading.notes.emplace_back(
        "TopologyPlugin is topology/tree but no switches are given, so all nodes are equally near; put "
        "topology.conf beside slurm.conf, or add `scontrol show topology` to the listing");
  } else if (!slurm.uses_switches && platform["switches"]) {
    reading.notes.emplace_back("the switches are not used, because TopologyPlugin is not topology/tree");
  }
}

Symbol read_qos_name(const Field& field, const std::vector<Qos>& defined) {
  const Symbol name(lowered(field.text().value_or("")));
  if (field && std::ranges::count(defined, name, &Qos::name) == 0) field.fail_expecting("a QOS defined under `qos`");
  return name;
}

/// For a listing of partitions alone: bare nodes of the names it gives, so that the rest can be checked and counted.
void add_named_nodes(const Field& partitions, Cluster& cluster) {
  std::set<std::string, decltype(&node_name_less)> names(node_name_less);
  std::size_t read = 0;
  for (const Field& partition : partitions.entries()) {
    for (std::string& name : read_hostlist(partition["nodes"])) {
      if (++read > max_nodes)
        partition.fail(
            fmt::format("the partitions name more than {}, and none is defined", counted(max_nodes, "node")));
      if (!is_one_of(name, "ALL")) names.insert(std::move(name));
    }
  }
  cluster.groups.emplace_back();
  for (const std::string& name : names) cluster.nodes.push_back({name});
}

std::string what_is_missing(const Field& platform, const PlatformCounts& counts, const Cluster& cluster) {
  if (counts.nodes == 0 && !platform["nodes"].entries().empty())
    return "every node group is empty; give one a count above 0";
  if (counts.nodes == 0) {
    return "no nodes are defined. A platform YAML needs 'nodes', a slurm.conf needs NodeName lines, and a listing "
           "needs the output of `scontrol show node` in the same file";
  }
  if (cluster.partitions.empty()) {
    return "no partitions are defined. A slurm.conf needs PartitionName lines, and a listing needs the output of "
           "`scontrol show partition` in the same file";
  }
  return "";
}

Cluster read_cluster(const Document& document, std::vector<std::string>& notes, PlatformCounts& counts) {
  const Field platform(document);
  if (const auto format = platform["format"].integer(1, no_limit); format > latest_format) {
    platform["format"].fail(fmt::format("this twinrack reads format {}, not {}; update it", latest_format, *format));
  }
  platform.allow_only(platform_keys);
  Reading reading{notes, platform["defaults"].choice({"twinrack", "slurm"}) == 1};

  Cluster cluster;
  cluster.name = platform["name"].text().value_or("cluster");
  const SlurmSection slurm = read_slurm_section(platform["slurm"], reading);
  cluster.slurm = slurm.settings;
  read_services(platform, cluster);
  read_node_groups(platform["nodes"], slurm, reading, cluster, counts);
  read_uncounted_resources(platform, reading, cluster.slurm);
  for (const Field& qos : platform["qos"].entries()) {
    check_name(qos, qos.key());
    cluster.accounting.qos.push_back(read_qos(qos.key(), qos, reading));
  }
  cluster.accounting.default_qos = read_qos_name(platform["default_qos"], cluster.accounting.qos);
  cluster.accounting.salloc_qos = read_qos_name(platform["salloc_qos"], cluster.accounting.qos);

  if (platform["nodes"].document().children.empty()) add_named_nodes(platform["partitions"], cluster);
  if (!cluster.nodes.empty() || platform["partitions"]) read_node_sets(platform, slurm, cluster, reading);
  counts.cannot_run = what_is_missing(platform, counts, cluster);
  reading.unmodelled.report(notes);
  return cluster;
}

}  // namespace

Cluster build_cluster(const Document& platform, std::vector<std::string>& notes) {
  PlatformCounts counts;
  Cluster cluster = read_cluster(platform, notes, counts);
  if (!counts.cannot_run.empty()) throw InputError({platform.where.file}, counts.cannot_run);
  return cluster;
}

PlatformCounts count_platform(const Document& platform, std::vector<std::string>& notes) {
  PlatformCounts counts;
  const Cluster cluster = read_cluster(platform, notes, counts);
  counts.name = cluster.name;
  counts.nodes = std::ssize(cluster.nodes);
  counts.switches = std::ssize(Field(platform)["switches"].document().children);
  for (const Partition& partition : cluster.partitions) {
    counts.partitions.push_back({partition.name.str(), std::ssize(partition.nodes), partition.is_default});
  }
  return counts;
}

Document uniform_platform(std::string_view name, int nodes, int cpus_per_node) {
  Document platform = Document::map();
  platform.add("name", Document::of(name));
  Document& group = platform.section("nodes").section("n");
  group.add("count", Document::of(std::to_string(nodes)));
  group.add("cores", Document::of(std::to_string(cpus_per_node)));
  platform.add("partitions", partition_of_all_nodes({}));
  Document& slurm = platform.section("slurm");
  slurm.add("SelectTypeParameters", Document::of("CR_Core"));
  slurm.add("EnforcePartLimits", Document::of("ALL"));
  slurm.add("PriorityType", Document::of("priority/basic"));
  return platform;
}

}  // namespace twinrack
