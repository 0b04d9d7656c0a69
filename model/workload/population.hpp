#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "model/workload/habit.hpp"

namespace twinrack {

/// The generator's users, and what each of them runs where.
class Population {
public:
  Population(const GeneratorSettings& settings, const Cluster& cluster, Random& random);

  /// Those on which someone can run something in the mix.
  std::size_t pool_count() const { return pools_.size(); }
  int node_count(std::size_t pool) const { return pools_[pool].nodes.node_count; }
  bool runs(std::size_t pool, JobClass kind) const;

  /// What a user, picked by how active they are, submits next. It lives as long as the population.
  const Habit& pick_habit(std::size_t pool, JobClass kind, Random& random);

private:
  struct Pool {
    NodePool nodes;
    /// For each class that runs here, a member who may run it.
    PerJobClass<std::optional<std::size_t>> anyone;
  };
  /// The members who run a class of job, with running totals of their activity.
  struct Community {
    std::vector<std::size_t> members;
    std::vector<double> totals;
  };

  std::optional<Allowance> allowance(std::size_t member, const NodePool& pool, JobClass kind) const;
  void add_pools(const GeneratorSettings& settings);
  void add_communities(const GeneratorSettings& settings, Random& random);

  const Cluster& cluster_;
  std::vector<Member> members_;
  std::vector<Pool> pools_;
  PerJobClass<Community> communities_;
  /// By pool, class, member, and which of the member's scripts it is.
  std::map<std::tuple<std::size_t, JobClass, std::size_t, std::size_t>, Habit> habits_;
};

}  // namespace twinrack
