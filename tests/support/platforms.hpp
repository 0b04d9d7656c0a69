#pragma once

#include <initializer_list>
#include <sstream>
#include <string>
#include <vector>

#include "model/base/hostlist.hpp"
#include "model/formats/platform.hpp"
#include "model/formats/yaml.hpp"
#include "tests/support/test_files.hpp"

namespace twinrack::test {

/// A platform read from a file, changed by `--set` options and built.
struct Platform {
  Platform(const TextFile& file, std::initializer_list<std::string_view> settings = {}) {
    std::vector<std::string> lines;
    document = read_platform(file, lines);
    for (const std::string_view setting : settings) {
      set_platform_value(document, setting.substr(0, setting.find('=')), setting.substr(setting.find('=') + 1));
    }
    cluster = build_cluster(document, lines);
    for (const std::string& line : lines) notes += line + '\n';
  }

  std::string list(const std::vector<NodeId>& nodes) const {
    std::vector<std::string> names;
    names.reserve(nodes.size());
    for (const NodeId node : nodes) names.push_back(cluster.nodes[node].name);
    return compress_hostlist(names);
  }
  const Partition& partition(std::string_view name) const {
    const Partition* const found = cluster.find_partition(Symbol(name));
    if (found == nullptr) throw std::runtime_error("no such partition");
    return *found;
  }
  std::string nodes_of(std::string_view name) const { return list(partition(name).nodes); }
  const NodeGroup& node(std::string_view name) const { return cluster.group_of(cluster.find_node(name).value()); }

  Document document;
  Cluster cluster;
  std::string notes;
};

inline std::string fault_in(const TextFile& file, std::initializer_list<std::string_view> settings = {}) {
  return error_of([&] { return Platform(file, settings).notes; });
}

/// Much of a cluster as text, to tell whether two are the same.
inline std::string outline(const Cluster& cluster) {
  std::ostringstream out;
  for (const Node& node : cluster.nodes) {
    const NodeGroup& group = cluster.groups[node.group];
    out << node.name << ' ' << group.cores << 'x' << group.cpus_per_core << ' ' << group.memory.value << " weight "
        << group.weight;
    for (const GpuGroup& gpus : group.gpus) out << ' ' << gpus.type.str() << ':' << gpus.count;
    for (const Symbol feature : group.features) out << ' ' << feature.str();
    out << (node.starts_down ? " down\n" : "\n");
  }
  for (const Partition& one : cluster.partitions) {
    out << one.name.str() << one.is_default << ' ' << one.max_time.value << ' '
        << one.default_time.value_or(never).value << ' ' << one.memory.default_per_cpu.value << ' '
        << one.memory.default_per_node.value << ' ' << one.priority_tier << ' ' << static_cast<int>(one.preempt_mode)
        << one.whole_nodes << ' ' << one.allow_qos.size() << ':';
    for (const NodeId node : one.nodes) out << ' ' << node;
    out << '\n';
  }
  for (const Switch& one : cluster.switches) out << one.name << ' ' << one.level << ' ' << one.nodes.size() << '\n';
  const SlurmSettings& slurm = cluster.slurm;
  out << slurm.memory_is_consumable << slurm.enforce_limits << slurm.enforce_qos
      << static_cast<int>(slurm.enforce_part_limits) << slurm.job_requeue << slurm.priority.multifactor << ' '
      << slurm.priority.age_weight << ' ' << slurm.priority.fair_share_weight << ' ' << slurm.priority.max_age.value
      << ' ' << slurm.priority.decay_half_life.value << ' ' << slurm.priority.calc_period.value << ' '
      << slurm.scheduler.bf_interval.value << ' ' << slurm.scheduler.bf_window.value << ' ' << slurm.max_array_size
      << ' ' << cluster.accounting.qos.size();
  return out.str();
}

/// As a run stores it and a later run reads it.
inline std::string outline_after_saving(const Document& platform) {
  return outline(Platform({"saved.yaml", to_yaml(platform)}).cluster);
}

}  // namespace twinrack::test
