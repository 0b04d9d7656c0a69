#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/symbol.hpp"
#include "model/base/units.hpp"
#include "model/cluster/accounting.hpp"
#include "model/cluster/hardware.hpp"
#include "model/cluster/slurm_settings.hpp"

namespace twinrack {

/// An index into Cluster::nodes.
using NodeId = int;

/// The books keep one bit for each GPU of a node.
inline constexpr int max_gpus_per_node = 64;

struct GpuGroup {
  Symbol type;  ///< Empty for untyped GPUs.
  int count = 0;
};

/// What a set of identical nodes is made of.
struct NodeGroup {
  std::string name;
  /// What is allocated: a core, even under CR_CPU, or a socket under CR_Socket. Reserved cores are left out.
  int cores = 1;
  /// Slurm's CPUs in each of `cores`: 2 on SMT nodes, unless CPUs= counts only cores.
  int cpus_per_core = 1;
  int sockets = 1;
  Mebibytes memory{1};
  std::vector<GpuGroup> gpus;
  std::vector<Symbol> features;
  int weight = 1;
  bool on_fabric = true;
  int threads_per_core = 1;  ///< Of the hardware, whatever Slurm counts.
  NodeFigures figures;

  int cpus() const { return cores * cpus_per_core; }
  int gpu_count() const;
  /// Of one node.
  Tres tres() const { return {cpus(), memory, gpu_count(), 1}; }
};

struct Node {
  std::string name;
  int group = 0;
  bool starts_down = false;
};

enum class PartitionState : std::uint8_t { Up, Down, Drain, Inactive };

struct Partition {
  Symbol name;
  std::vector<NodeId> nodes;  ///< Ascending.
  bool is_default = false;
  PartitionState state = PartitionState::Up;
  Seconds max_time = never;
  std::optional<Seconds> default_time;
  int min_nodes = 0;
  int max_nodes = no_limit;
  int max_cpus_per_node = no_limit;
  MemoryRules memory;  ///< With the cluster-wide rules filled in.
  int default_cpus_per_gpu = 0;
  int priority_tier = 1;
  int priority_job_factor = 1;
  bool whole_nodes = false;  ///< OverSubscribe=EXCLUSIVE, or select/linear.
  bool exclusive_user = false;
  PreemptMode preempt_mode = PreemptMode::Off;  ///< With the cluster-wide mode filled in.
  Seconds grace_time;
  Symbol qos;
  /// An empty "allow" list allows all.
  std::vector<Symbol> allow_accounts, deny_accounts, allow_qos, deny_qos;
  std::optional<TresWeights> billing_weights;
  /// What a site's submit filter does: a job goes to the first of these sets of partitions in which it could run.
  std::vector<std::vector<int>> routes;
};

/// A switch of topology/tree.
struct Switch {
  std::string name;
  std::vector<NodeId> nodes;  ///< All that are below it, ascending.
  int level = 0;              ///< 0 for a leaf.
};

struct LoginNode {
  std::string name = "login";
  int cores = 1;
  FlopsPerSecond core_speed = NodeFigures().core_speed;
};

struct Cluster {
  std::string name;
  std::vector<NodeGroup> groups;
  std::vector<Node> nodes;  ///< In Slurm's order: node_name_less.
  std::vector<Partition> partitions;
  std::vector<Switch> switches;  ///< Empty unless topology/tree is in use.
  SlurmSettings slurm;
  Accounting accounting;
  LoginNode login;
  std::vector<LoginNode> other_logins;  ///< Further hosts with a shell and no queue, such as an interactive node.
  std::optional<Fabric> fabric;
  std::optional<Storage> storage;

  const NodeGroup& group_of(NodeId node) const { return groups[nodes[node].group]; }
  std::optional<NodeId> find_node(std::string_view node_name) const;
  const Partition* find_partition(Symbol partition_name) const;
  /// 0 for `login`, and from 1 for `other_logins`.
  std::optional<int> find_login(std::string_view host) const;
  const LoginNode& login_at(int index) const { return index == 0 ? login : other_logins[index - 1]; }
  /// `fabric` and `storage`, or the assumed ones for a platform that describes none.
  const Fabric& network() const;
  const Storage& file_server() const;
  BytesPerSecond link_of(NodeId node) const {
    return group_of(node).on_fabric ? network().bandwidth : group_of(node).figures.ethernet;
  }
  int leaf_of(NodeId node) const { return network().nodes_per_leaf == 0 ? 0 : node / network().nodes_per_leaf; }
  /// The sum over all nodes.
  Tres capacity() const;
};

}  // namespace twinrack
