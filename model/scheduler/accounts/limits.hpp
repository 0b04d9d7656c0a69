#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "model/scheduler/accounts/directory.hpp"
#include "model/scheduler/history.hpp"

namespace twinrack {

/// What a set of jobs holds: all those of an association or QOS, or one user's or account's in a QOS.
struct Usage {
  Tres tres;
  int running_jobs = 0;
  int submitted_jobs = 0;
  /// Node limits count a node once however many of the jobs are on it. Kept only where there is such a limit.
  bool counts_nodes = false;
  std::unordered_map<NodeId, int> jobs_on_node;
};

enum class Measure : std::uint8_t { Cpus, Memory, Gpus, Nodes, RunningJobs, SubmittedJobs, Wall };

struct Limit {
  enum class Scope : std::uint8_t { Shared, Job, JobPerNode, JobMinimum };

  Scope scope = Scope::Shared;
  Measure measure = Measure::Cpus;
  double value = 0;
  const Usage* usage = nullptr;  ///< For Scope::Shared.
  Symbol code;                   ///< Slurm's reason.
  Symbol detail;                 ///< "GrpTRES cpu=256 of account biology"
};

/// The limits on one user's jobs in one association, QOS and partition, and the usage that they count towards.
class LimitSet {
public:
  bool empty() const { return limits_.empty(); }
  /// The limit that refuses the submission of `count` such jobs, if any.
  const Limit* refusing(int count, const Tres& tres, Seconds time_limit) const;
  /// The limit that keeps a job from starting now. `shares` are given once its nodes are known.
  const Limit* blocking(const Tres& tres, Seconds time_limit, std::span<const Share> shares = {}) const;
  /// The time limit of a job that states none.
  Seconds max_wall() const;

  /// `sign` is 1 or -1.
  void count_submitted(int sign) const;
  void count_running(std::span<const Share> shares, int sign) const;

private:
  friend class Limits;
  std::vector<Limit> limits_;
  std::vector<Usage*> usages_;
  bool deny_on_limit_ = false;
};

/// Association and QOS limits. Where several set the same limit, the partition's QOS wins over the job's, and that over
/// the association.
class Limits {
public:
  explicit Limits(const Directory& directory) : directory_(directory) {}

  /// `partition_qos` is -1 for none.
  LimitSet of(Symbol user, const Directory::Membership& member, int partition_qos);

private:
  class Builder;

  const Directory& directory_;
  std::map<std::tuple<int, int, std::string>, Usage> usages_;  ///< By kind of owner, its index, and user or account.
};

}  // namespace twinrack
