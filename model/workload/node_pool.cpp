#include "model/workload/node_pool.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include <fmt/core.h>

namespace twinrack {
namespace {

bool contains(const std::vector<Symbol>& names, Symbol name) { return std::ranges::count(names, name) > 0; }

bool admits(const std::vector<Symbol>& allowed, const std::vector<Symbol>& denied, Symbol name) {
  return allowed.empty() ? !contains(denied, name) : contains(allowed, name);
}

std::vector<const Partition*> by_preference(const Cluster& cluster) {
  std::vector<const Partition*> open;
  for (const Partition& partition : cluster.partitions) {
    if (partition.state == PartitionState::Up && partition.routes.empty()) open.push_back(&partition);
  }
  std::ranges::stable_sort(open, {}, [](const Partition* partition) {
    const bool is_restricted = !partition->allow_accounts.empty() || !partition->allow_qos.empty();
    const bool is_brief = partition->max_time < hour * 4;
    return std::tuple(!partition->is_default, is_restricted, is_brief, partition->priority_tier,
                      partition->nodes.size());
  });
  return open;
}

/// The QOS to name: none if the member's default will do.
std::optional<Symbol> choose_qos(const Member& member, const Partition& partition, Symbol usual) {
  if (admits(partition.allow_qos, partition.deny_qos, usual)) return Symbol();
  const bool has_own = member.association != nullptr && !member.association->qos.empty();
  for (const Symbol qos : has_own ? member.association->qos : partition.allow_qos) {
    if (admits(partition.allow_qos, partition.deny_qos, qos)) return qos;
  }
  return std::nullopt;
}

Symbol usual_qos(const Member& member, const Accounting& accounting) {
  const Association* association = member.association;
  if (association != nullptr && !association->default_qos.empty()) return association->default_qos;
  if (association != nullptr && association->qos.size() == 1) return association->qos.front();
  return accounting.default_qos.empty() ? Symbol("normal") : accounting.default_qos;
}

/// The tightest of several limits.
struct Ceiling {
  Tres job = unlimited_tres, node = unlimited_tres;
  Seconds time = never;
  int submitted_jobs = no_limit;
  bool forbids_small_jobs = false;

  static void lower(Tres& tres, const Tres& limit) {
    tres = {std::min(tres.cpus, limit.cpus), std::min(tres.memory, limit.memory), std::min(tres.gpus, limit.gpus),
            std::min(tres.nodes, limit.nodes)};
  }
  void obey(const SharedLimits& limits) {
    lower(job, limits.tres);
    submitted_jobs = std::min(submitted_jobs, limits.submitted_jobs);
  }
  void obey(const JobLimits& limits) {
    lower(job, limits.tres);
    lower(node, limits.tres_per_node);
    time = std::min(time, limits.wall);
  }
  void obey(const Qos& qos) {
    obey(qos.per_job);
    for (const SharedLimits& limits : {qos.group, qos.per_user, qos.per_account}) obey(limits);
    forbids_small_jobs = forbids_small_jobs || qos.min_tres.cpus > 1 || qos.min_tres.gpus > 1 || qos.min_tres.nodes > 1;
  }
};

Ceiling ceiling_of(const Member& member, const Partition& partition, Symbol qos_name, const Accounting& accounting) {
  Ceiling ceiling{.time = partition.max_time};
  for (const Qos& qos : accounting.qos) {
    if (qos.name == qos_name || qos.name == partition.qos) ceiling.obey(qos);
  }
  if (member.association != nullptr) {
    ceiling.obey(member.association->per_job);
    ceiling.obey(member.association->own);
  }
  for (const Association* above = member.association; above != nullptr;
       above = above->parent < 0 ? nullptr : &accounting.associations[above->parent]) {
    ceiling.obey(above->group);
  }
  return ceiling;
}

int at_most(int count, std::int64_t limit) { return static_cast<int>(std::min<std::int64_t>(count, limit)); }

}  // namespace

double NodePool::share_of_node(int cores, Mebibytes memory, int gpus, const SlurmSettings& slurm) const {
  if (partition->whole_nodes) return 1;
  const auto ratio = [](std::int64_t part, std::int64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
  };
  return std::max({ratio(cores, node->cores), ratio(gpus, node->gpu_count()),
                   slurm.memory_is_consumable ? ratio(memory.value, node->memory.value) : 0});
}

std::vector<NodePool> find_node_pools(const Cluster& cluster) {
  std::vector<NodePool> pools;
  std::vector<bool> taken(cluster.nodes.size());
  for (const Partition* partition : by_preference(cluster)) {
    std::map<std::tuple<int, int, std::int64_t, int, bool>, std::size_t> by_shape;
    for (const NodeId id : partition->nodes) {
      if (taken[id] || cluster.nodes[id].starts_down) continue;
      taken[id] = true;
      const NodeGroup& node = cluster.group_of(id);
      const auto [found, is_new] = by_shape.try_emplace(
          {node.cores, node.cpus_per_core, node.memory.value, node.gpu_count(), node.on_fabric}, pools.size());
      if (is_new) pools.push_back({partition, &node});
      ++pools[found->second].node_count;
    }
  }
  return pools;
}

std::vector<Member> find_members(const Cluster& cluster, int count) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"alice", "bob",    "carol", "dave",  "erin",  "frank", "grace",  "heidi",  "ivan",  "judy",
       "karel", "lena",   "mei",   "nadia", "omar",  "petra", "quinn",  "ravi",   "sofia", "tomas",
       "uma",   "viktor", "wen",   "xenia", "yusuf", "zara",  "anders", "bianca", "chen",  "dalia",
       "emil",  "fatima", "goran", "hana",  "ines",  "jonas", "kofi",   "lucia",  "marek", "noor"});
  // An account that is listed twice has twice the members.
  static constexpr auto accounts = std::to_array<std::string_view>(
      {"cosmology", "gravity", "materials", "cosmology", "particles", "climate", "gravity", "biophysics"});
  std::vector<Member> members;
  for (const Association& association : cluster.accounting.associations) {
    if (association.user.empty() || association.user.str() == "root" || std::ssize(members) == count) continue;
    members.push_back({association.user, association.account, &association});
  }
  if (!members.empty()) return members;

  std::vector<Symbol> known_accounts;
  for (const Association& association : cluster.accounting.associations) {
    if (association.user.empty() && association.parent >= 0) known_accounts.push_back(association.account);
  }
  if (known_accounts.empty()) known_accounts = std::vector<Symbol>(accounts.begin(), accounts.end());
  for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
    const std::string suffix = i < names.size() ? "" : std::to_string(i / names.size() + 1);
    members.push_back(
        {Symbol(fmt::format("{}{}", names[i % names.size()], suffix)), known_accounts[i % known_accounts.size()]});
  }
  return members;
}

std::optional<Allowance> find_allowance(const Member& member, const NodePool& pool, const Cluster& cluster) {
  const Partition& partition = *pool.partition;
  const NodeGroup& node = *pool.node;
  // A made-up user belongs to whichever account the partition asks for.
  const bool adapts = member.association == nullptr && !partition.allow_accounts.empty();
  const Symbol account = adapts ? partition.allow_accounts.front() : member.account;
  const Symbol usual = usual_qos(member, cluster.accounting);
  const auto qos = choose_qos(member, partition, usual);
  const Symbol bound_to = member.association == nullptr ? Symbol() : member.association->partition;
  if (!qos || !admits(partition.allow_accounts, partition.deny_accounts, account)) return std::nullopt;
  if (!bound_to.empty() && bound_to != partition.name) return std::nullopt;

  const Ceiling ceiling = ceiling_of(member, partition, qos->empty() ? usual : *qos, cluster.accounting);
  Allowance most{.account = account, .qos = *qos, .min_nodes = std::max(partition.min_nodes, 1), .time = ceiling.time};
  const int cpus = at_most(std::min(node.cpus(), partition.max_cpus_per_node),
                           std::min(ceiling.node.cpus, ceiling.job.cpus / most.min_nodes));
  most.cores_per_node = cpus / node.cpus_per_core;
  most.gpus_per_node = at_most(node.gpu_count(), std::min(ceiling.node.gpus, ceiling.job.gpus / most.min_nodes));
  most.memory_per_node = std::min({node.memory, ceiling.node.memory, ceiling.job.memory / most.min_nodes});
  if (partition.memory.max_per_node.value > 0) {
    most.memory_per_node = std::min(most.memory_per_node, partition.memory.max_per_node);
  }
  const Mebibytes per_cpu = partition.memory.max_per_cpu;
  most.memory_per_core = per_cpu.value > 0 ? per_cpu * node.cpus_per_core : node.memory;
  most.array_tasks = std::min(cluster.slurm.max_array_size, ceiling.submitted_jobs / 4);
  const bool cannot_take_a_node = partition.whole_nodes && cpus < node.cpus();
  if (most.cores_per_node < 1 || most.memory_per_node.value < 1 || most.time < minute || ceiling.submitted_jobs < 1 ||
      ceiling.forbids_small_jobs || cannot_take_a_node) {
    return std::nullopt;
  }
  most.max_nodes =
      at_most(std::min(pool.node_count, partition.max_nodes),
              std::min({ceiling.job.nodes, ceiling.job.cpus / cpus, ceiling.job.memory / most.memory_per_node,
                        most.gpus_per_node == 0 ? no_limit : ceiling.job.gpus / most.gpus_per_node}));
  if (most.max_nodes < most.min_nodes) return std::nullopt;
  return most;
}

}  // namespace twinrack
