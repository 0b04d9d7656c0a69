#include "model/workload/population.hpp"

#include <algorithm>

namespace twinrack {
namespace {

constexpr std::size_t class_count = job_class_names.size();
constexpr std::size_t scripts_per_user = 3;
constexpr auto gpu_class = static_cast<std::size_t>(JobClass::Gpu);

}  // namespace

Population::Population(const GeneratorSettings& settings, const Cluster& cluster, Random& random)
    : cluster_(cluster), members_(find_members(cluster, settings.users)) {
  add_pools(settings);
  add_communities(settings, random);
}

std::optional<Allowance> Population::allowance(std::size_t member, const NodePool& pool, JobClass kind) const {
  const auto most = find_allowance(members_[member], pool, cluster_);
  return most && suits(kind, *most, pool, cluster_) ? most : std::nullopt;
}

void Population::add_pools(const GeneratorSettings& settings) {
  const std::vector<NodePool> all = find_node_pools(cluster_);
  const bool has_cpu_nodes = std::ranges::any_of(all, [](const NodePool& pool) { return pool.node->gpu_count() == 0; });
  for (const NodePool& nodes : all) {
    Pool pool{nodes};
    for (std::size_t kind = 0; kind < class_count; ++kind) {
      const bool kept_for_gpu_jobs = has_cpu_nodes && nodes.node->gpu_count() > 0 && kind != gpu_class;
      if (settings.mix[kind] == 0 || kept_for_gpu_jobs) continue;
      for (std::size_t member = 0; member < members_.size() && !pool.anyone[kind]; ++member) {
        if (allowance(member, nodes, static_cast<JobClass>(kind))) pool.anyone[kind] = member;
      }
    }
    if (std::ranges::any_of(pool.anyone, [](const auto& member) { return member.has_value(); })) pools_.push_back(pool);
  }
}

void Population::add_communities(const GeneratorSettings& settings, Random& random) {
  std::vector<std::size_t> kinds;
  for (std::size_t kind = 0; kind < class_count; ++kind) {
    const auto runs_it = [&](const Pool& pool) { return pool.anyone[kind].has_value(); };
    if (settings.mix[kind] > 0 && std::ranges::any_of(pools_, runs_it)) kinds.push_back(kind);
  }
  if (kinds.empty()) return;
  // Each has a main line of work and a side line. Activity falls with rank, as in Zipf's law.
  for (std::size_t member = 0; member < members_.size(); ++member) {
    const double activity = 1 / static_cast<double>(member + 4);
    for (const auto& [kind, weight] :
         {std::pair{kinds[member % kinds.size()], activity}, {kinds[random.below(kinds.size())], activity / 3}}) {
      Community& community = communities_[kind];
      community.members.push_back(member);
      community.totals.push_back(weight + (community.totals.empty() ? 0 : community.totals.back()));
    }
  }
}

bool Population::runs(std::size_t pool, JobClass kind) const {
  return pools_[pool].anyone[static_cast<std::size_t>(kind)].has_value();
}

const Habit& Population::pick_habit(std::size_t pool, JobClass kind, Random& random) {
  const Community& community = communities_[static_cast<std::size_t>(kind)];
  const std::size_t script = random.below(scripts_per_user);
  // Few may be allowed on this pool, so after some tries it falls to the one who is known to be.
  for (int tries_left = community.members.empty() ? 0 : 8;; --tries_left) {
    const std::size_t member = tries_left > 0 ? community.members[random.weighted(community.totals)]
                                              : *pools_[pool].anyone[static_cast<std::size_t>(kind)];
    const auto key = std::tuple(pool, kind, member, script);
    if (const auto known = habits_.find(key); known != habits_.end()) return known->second;
    if (const auto most = allowance(member, pools_[pool].nodes, kind)) {
      return habits_[key] = draw_habit(kind, members_[member].user, *most, pools_[pool].nodes, cluster_, random);
    }
  }
}

}  // namespace twinrack
