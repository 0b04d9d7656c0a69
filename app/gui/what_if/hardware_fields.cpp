#include <algorithm>

#include "app/gui/what_if/field_list.hpp"
#include "model/base/hostlist.hpp"
#include "model/base/text.hpp"
#include "model/formats/field.hpp"
#include "model/formats/yaml.hpp"

namespace twinrack::gui {
namespace {

constexpr double giga = 1e9;
constexpr FieldList::Number whole_gigabytes{
    .unit = " GB", .written = "GB", .least = 1, .most = 1e6, .step = 64, .decimals = 0};
constexpr FieldList::Number gigabytes_a_second{
    .unit = " GB/s", .written = "GB/s", .least = 0.01, .most = 1e5, .decimals = 2};

/// The platform's own figure: Slurm's may leave out reserved cores, or count sockets.
int stated_cores(const Field& group, const NodeGroup& built) {
  const auto number = [&](const char* key) { return to_number<int>(group[key].text().value_or("")); };
  if (number("cores_per_socket")) return number("cores_per_socket").value_or(1) * number("sockets").value_or(1);
  return number("cores").value_or(built.cores);
}

void add_group_fields(FieldList& list, const Cluster& cluster, int index, const Field& stated) {
  const NodeGroup& group = cluster.groups[index];
  const std::string key = "nodes." + group.name + '.';
  list.begin("Nodes", group.name);
  list.number(key + "count", "Nodes", static_cast<double>(std::ranges::count(cluster.nodes, index, &Node::group)),
              {.most = max_nodes});
  list.number(key + "cores", "Cores", stated_cores(stated, group),
              {.least = 1, .most = 65'535, .step = static_cast<double>(group.sockets)});
  if (cluster.slurm.memory_is_consumable)
    list.number(key + "memory", "Memory", static_cast<double>(group.memory.value) / 1024, whole_gigabytes);
  list.number(key + "gpus", "GPUs", group.gpu_count(), {.most = max_gpus_per_node});
  list.number(key + "speed", "Core speed", group.figures.core_speed.value / giga,
              {.unit = " GFlop/s", .written = "GFlops", .least = 0.1, .most = 1e4, .step = 5, .decimals = 1});
  list.number(key + "memory_bandwidth", "Memory speed", group.figures.memory_bandwidth.value / giga,
              {.unit = " GB/s", .written = "GB/s", .least = 1, .most = 1e5, .step = 50});
  if (group.gpu_count() > 0) {
    list.number(key + "gpu.speed", "GPU speed", group.figures.gpu.speed.value / 1e12,
                {.unit = " TFlop/s", .written = "TFlops", .least = 0.1, .most = 1e4, .step = 5, .decimals = 1});
  }
}

void add_new_group_fields(FieldList& list, const Cluster& cluster, const Document& nodes) {
  std::vector<std::string> groups, partitions, lists;
  for (const Document& group : nodes.children) {
    if (groups.size() < most_subjects) groups.push_back(group.key);
  }
  std::size_t usual = 0;
  for (const Partition& partition :
       std::span(cluster.partitions).first(std::min(most_subjects, cluster.partitions.size()))) {
    if (partition.is_default) usual = partitions.size();
    partitions.push_back(partition.name.str());
  }
  if (groups.empty() || partitions.empty()) return;
  std::string name = "new";
  while (nodes.find(name) != nullptr || cluster.find_node(name + "1")) name += 'x';

  list.begin("New nodes");
  // Only the count makes the group. The others are read from there.
  list.number("new.count", "Nodes", 0, {.most = max_nodes}).settings = [name, nodes](const FormValues& values) {
    Document group = *nodes.find(values.at("new.like"));
    group.erase("names");
    group.set("count", Document::of(values.at("new.count")));
    std::vector settings{fmt::format("nodes.{}={}", name, to_yaml_line(group))};
    for (const auto& [key, same, unit] : {std::tuple("cores", "0", ""), {"memory", "0", "GB"}, {"gpus", "-1", ""}}) {
      const std::string& value = values.at(fmt::format("new.{}", key));
      if (value != same) settings.push_back(fmt::format("nodes.{}.{}={}{}", name, key, value, unit));
    }
    const std::string key = fmt::format("partitions.{}.nodes", values.at("new.partition"));
    settings.push_back(key + '=' + to_yaml_line(Document::of(values.at(key) + ',' + name)));
    return settings;
  };
  const auto only_read = [](WhatIfField& field) {
    field.settings = [](const FormValues&) { return std::vector<std::string>(); };
  };
  only_read(list.choice("new.like", "Like", 0, groups));
  only_read(list.choice("new.partition", "Partition", usual, partitions));
  only_read(list.number("new.cores", "Cores", 0, {.most = 65'535, .step = 8, .none = "the same"}));
  only_read(list.number("new.memory", "Memory", 0, {.unit = " GB", .most = 1e6, .step = 64, .none = "the same"}));
  only_read(list.number("new.gpus", "GPUs", -1, {.least = -1, .most = max_gpus_per_node, .none = "the same"}));
}

}  // namespace

void add_hardware_fields(FieldList& list, const Run& run) {
  const Cluster& cluster = run.cluster;
  const Document platform = parse_yaml(run.platform_yaml, {});
  const Field nodes = Field(platform)["nodes"];
  add_new_group_fields(list, cluster, nodes.document());
  for (int index = 0; std::cmp_less(index, std::min(most_subjects, cluster.groups.size())); ++index)
    add_group_fields(list, cluster, index, nodes[cluster.groups[index].name]);

  const Fabric& fabric = cluster.network();
  list.begin("Network");
  list.number("network.bandwidth", "Link speed", fabric.bandwidth.value * 8 / giga,
              {.unit = " Gb/s", .written = "Gbps", .least = 0.1, .most = 1e5, .step = 25, .decimals = 1});
  list.number("network.latency", "Latency", fabric.latency.value * 1e6,
              {.unit = " µs", .written = "us", .least = 0.01, .most = 1e5, .step = 0.5, .decimals = 2});
  if (fabric.nodes_per_leaf > 0)
    list.number("network.oversubscription", "Oversubscription", fabric.oversubscription,
                {.unit = " : 1", .least = 1, .most = 100, .decimals = 1});

  list.begin("Storage");
  list.number("storage.read_bandwidth", "Read speed", cluster.file_server().read_bandwidth.value / giga,
              gigabytes_a_second);
  list.number("storage.write_bandwidth", "Write speed", cluster.file_server().write_bandwidth.value / giga,
              gigabytes_a_second);
}

}  // namespace twinrack::gui
