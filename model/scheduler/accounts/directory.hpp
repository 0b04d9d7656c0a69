#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "model/cluster/cluster.hpp"
#include "model/workload/job.hpp"

namespace twinrack {

/// The associations and QOS in force, and which of them a job belongs to.
class Directory {
public:
  /// Where the cluster lists no associations and fair share or limits need some, `jobs` and `known_user` supply them.
  Directory(const Cluster& cluster, std::span<const Job> jobs, Symbol known_user = {});

  struct Membership {
    int association = -1;  ///< -1 for none.
    int qos = 0;
    Symbol account;
    Symbol refusal;  ///< Slurm's error, if it would refuse the job.
  };
  /// A logged job is never refused for an unknown QOS: the log proves that it existed.
  Membership find(Symbol user, Symbol account, Symbol qos, Symbol partition, bool is_logged = false) const;

  const std::vector<Association>& associations() const { return associations_; }
  const std::vector<Qos>& qos() const { return qos_; }
  /// Those of `qos` that only jobs name. They have no limits and no priority.
  std::span<const Qos> unknown_qos() const { return std::span(qos_).subspan(listed_qos_); }
  /// In any letter case, as in Slurm. -1 if there is none of that name.
  int find_qos(Symbol name) const;

private:
  void derive_associations(std::span<const Job> jobs, Symbol known_user);
  void add_qos(Symbol name);
  int find_association(Symbol user, Symbol account, Symbol partition) const;

  std::vector<Association> associations_;
  std::vector<Qos> qos_;
  Symbol default_qos_;
  std::unordered_map<Symbol, std::vector<int>> by_user_;
  std::size_t listed_qos_ = 0;  ///< Those beyond are only named by jobs.
  bool enforce_associations_;
  bool enforce_qos_;
  bool refuses_unknown_qos_;
};

}  // namespace twinrack
