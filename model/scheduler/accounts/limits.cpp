#include "model/scheduler/accounts/limits.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "model/base/quantity_text.hpp"
#include "model/base/slurm_time.hpp"
#include "model/scheduler/placement/books.hpp"

namespace twinrack {
namespace {

constexpr std::array tres_measures{Measure::Cpus, Measure::Memory, Measure::Gpus, Measure::Nodes};

double amount(const Tres& tres, Measure measure) {
  switch (measure) {
    case Measure::Cpus: return static_cast<double>(tres.cpus);
    case Measure::Memory: return static_cast<double>(tres.memory.value);
    case Measure::Gpus: return static_cast<double>(tres.gpus);
    case Measure::Nodes: return static_cast<double>(tres.nodes);
    default: return 1;
  }
}

bool exceeded_alone(const Limit& limit, const Tres& tres, Seconds time_limit) {
  if (limit.measure == Measure::Wall) return time_limit.value > limit.value;
  const double asked = amount(tres, limit.measure);
  if (limit.scope == Limit::Scope::JobMinimum) return asked < limit.value;
  return asked > limit.value * (limit.scope == Limit::Scope::JobPerNode ? static_cast<double>(tres.nodes) : 1);
}

double total_with(const Limit& limit, const Tres& tres, std::span<const Share> shares) {
  const Usage& usage = *limit.usage;
  if (limit.measure == Measure::RunningJobs) return usage.running_jobs + 1;
  if (limit.measure != Measure::Nodes) return amount(usage.tres, limit.measure) + amount(tres, limit.measure);
  std::size_t nodes = usage.jobs_on_node.size();
  for (const Share& share : shares) {
    for (NodeId node = share.first_node; node < end_node(share); ++node)
      nodes += usage.jobs_on_node.contains(node) ? 0 : 1;
  }
  return static_cast<double>(nodes);
}

}  // namespace

const Limit* LimitSet::refusing(int count, const Tres& tres, Seconds time_limit) const {
  for (const Limit& limit : limits_) {
    if (limit.measure == Measure::SubmittedJobs ? limit.usage->submitted_jobs + count > limit.value
                                                : deny_on_limit_ && exceeded_alone(limit, tres, time_limit)) {
      return &limit;
    }
  }
  return nullptr;
}

const Limit* LimitSet::blocking(const Tres& tres, Seconds time_limit, std::span<const Share> shares) const {
  for (const Limit& limit : limits_) {
    if (limit.measure == Measure::SubmittedJobs) continue;
    if (exceeded_alone(limit, tres, time_limit)) return &limit;
    if (limit.scope == Limit::Scope::Shared && total_with(limit, tres, shares) > limit.value) return &limit;
  }
  return nullptr;
}

Seconds LimitSet::max_wall() const {
  const auto wall = std::ranges::find(limits_, Measure::Wall, &Limit::measure);
  return wall == limits_.end() ? never : Seconds{wall->value};
}

void LimitSet::count_submitted(int sign) const {
  for (Usage* usage : usages_) usage->submitted_jobs += sign;
}

void LimitSet::count_running(std::span<const Share> shares, int sign) const {
  if (usages_.empty()) return;
  const Tres tres = tres_of(shares);
  for (Usage* usage : usages_) {
    usage->running_jobs += sign;
    sign > 0 ? usage->tres += tres : usage->tres -= tres;
    if (!usage->counts_nodes) continue;
    for (const Share& share : shares) {
      for (NodeId node = share.first_node; node < end_node(share); ++node) {
        const int jobs = usage->jobs_on_node[node] += sign;
        if (jobs == 0) usage->jobs_on_node.erase(node);
      }
    }
  }
}

class Limits::Builder {
public:
  Builder(Limits& limits, LimitSet& set) : limits_(limits), set_(set) {}

  void add(const Qos& qos, int index, Symbol user, Symbol account) {
    set_.deny_on_limit_ |= qos.deny_on_limit;
    owner_ = "QOS " + qos.name.str();
    add_shared(qos.group, {QosOwner, index, ""}, Group,
               {"GrpTRES", {"QOSGrpCpuLimit", "QOSGrpMemLimit", "QOSGrpGRES", "QOSGrpNodeLimit"}},
               {"GrpJobs", "QOSGrpJobsLimit"}, {"GrpSubmitJobs", "QOSGrpSubmitJobsLimit"});
    add_shared(
        qos.per_account, {QosAccount, index, account.str()}, PerAccount,
        {"MaxTRESPerAccount", {"MaxCpuPerAccount", "MaxMemoryPerAccount", "MaxGRESPerAccount", "MaxNodePerAccount"}},
        {"MaxJobsPerAccount", "MaxJobsPerAccount"}, {"MaxSubmitJobsPerAccount", "MaxSubmitJobsPerAccount"});
    add_shared(qos.per_user, {QosUser, index, user.str()}, PerUser,
               {"MaxTRESPerUser",
                {"QOSMaxCpuPerUserLimit", "QOSMaxMemoryPerUser", "QOSMaxGRESPerUser", "QOSMaxNodePerUserLimit"}},
               {"MaxJobsPerUser", "QOSMaxJobsPerUserLimit"}, {"MaxSubmitJobsPerUser", "QOSMaxSubmitJobPerUserLimit"});
    add_per_job(qos.per_job, "QOS");
    add_tres(qos.min_tres, {}, Minimum, Limit::Scope::JobMinimum, nullptr,
             {"MinTRESPerJob", {"QOSMinCpuNotSatisfied", "QOSMinMemory", "QOSMinGRES", "QOSMinNode"}});
    overridden_ = set_so_far_;
  }

  void add(const Association& association, int index, bool is_own) {
    owner_ = association.user.empty() ? "account " + association.account.str() : "user " + association.user.str();
    add_shared(association.group, {AssociationOwner, index, ""}, Group,
               {"GrpTRES", {"AssocGrpCpuLimit", "AssocGrpMemLimit", "AssocGrpGRES", "AssocGrpNodeLimit"}},
               {"GrpJobs", "AssocGrpJobsLimit"}, {"GrpSubmitJobs", "AssocGrpSubmitJobsLimit"});
    if (!is_own) return;
    add_shared(association.own, {AssociationOwner, index, ""}, PerUser, {}, {"MaxJobs", "AssocMaxJobsLimit"},
               {"MaxSubmitJobs", "AssocMaxSubmitJobLimit"});
    add_per_job(association.per_job, "Assoc");
  }

private:
  enum Owner { QosOwner, QosAccount, QosUser, AssociationOwner };
  enum Family { Group, PerAccount, PerUser, PerJob, PerNode, Minimum };
  struct Name {
    std::string setting, code;
  };
  struct TresNames {
    std::string setting;
    std::array<std::string, 4> codes;
  };

  void add_limit(Family family, Limit limit, const Name& name, const std::string& value) {
    if (overridden_.contains({family, limit.measure})) return;
    set_so_far_.insert({family, limit.measure});
    limit.code = Symbol(name.code);
    limit.detail = Symbol(fmt::format("{}={} of {}", name.setting, value, owner_));
    set_.limits_.push_back(limit);
  }

  void add_tres(const Tres& tres, const Tres& unset, Family family, Limit::Scope scope, Usage* usage,
                const TresNames& names) {
    constexpr std::array words{"cpu", "mem", "gres/gpu", "node"};
    for (std::size_t i = 0; i < tres_measures.size(); ++i) {
      const Measure measure = tres_measures.at(i);
      const double value = amount(tres, measure);
      if (value == amount(unset, measure)) continue;
      if (usage != nullptr && measure == Measure::Nodes) usage->counts_nodes = true;
      add_limit(family, {scope, measure, value, usage}, {names.setting, names.codes.at(i)},
                fmt::format("{}={}", words.at(i),
                            measure == Measure::Memory ? format_memory(tres.memory) : fmt::format("{}", value)));
    }
  }

  void add_shared(const SharedLimits& limits, const std::tuple<int, int, std::string>& key, Family family,
                  const TresNames& tres, const Name& running, const Name& submitted) {
    if (limits.tres == unlimited_tres && limits.running_jobs == no_limit && limits.submitted_jobs == no_limit) return;
    Usage* usage = &limits_.usages_[key];
    if (std::ranges::count(set_.usages_, usage) == 0) set_.usages_.push_back(usage);
    const auto add_count = [&](int count, Measure measure, const Name& name) {
      if (count == no_limit) return;
      add_limit(family, {Limit::Scope::Shared, measure, static_cast<double>(count), usage}, name,
                std::to_string(count));
    };
    add_count(limits.running_jobs, Measure::RunningJobs, running);
    add_count(limits.submitted_jobs, Measure::SubmittedJobs, submitted);
    add_tres(limits.tres, unlimited_tres, family, Limit::Scope::Shared, usage, tres);
  }

  void add_per_job(const JobLimits& limits, const std::string& prefix) {
    const bool is_qos = prefix == "QOS";
    if (limits.wall != never) {
      add_limit(PerJob, {Limit::Scope::Job, Measure::Wall, limits.wall.value},
                {"MaxWall", prefix + "MaxWallDurationPerJobLimit"}, format_slurm_duration(limits.wall));
    }
    add_tres(limits.tres, unlimited_tres, PerJob, Limit::Scope::Job, nullptr,
             {"MaxTRESPerJob",
              {prefix + "MaxCpuPerJobLimit", is_qos ? "QOSMaxMemoryPerJob" : "AssocMaxMemPerJob",
               prefix + "MaxGRESPerJob", prefix + "MaxNodePerJobLimit"}});
    add_tres(limits.tres_per_node, unlimited_tres, PerNode, Limit::Scope::JobPerNode, nullptr,
             {"MaxTRESPerNode",
              {prefix + "MaxCpuPerNode", is_qos ? "QOSMaxMemoryPerNode" : "AssocMaxMemPerNode",
               prefix + "MaxGRESPerNode", prefix + "MaxNodePerJobLimit"}});
  }

  Limits& limits_;
  LimitSet& set_;
  std::string owner_;
  std::set<std::pair<Family, Measure>> set_so_far_, overridden_;
};

LimitSet Limits::of(Symbol user, const Directory::Membership& member, int partition_qos) {
  LimitSet set;
  Builder builder(*this, set);
  std::array order{partition_qos == member.qos ? -1 : partition_qos, member.qos};
  if (directory_.qos()[member.qos].over_part_qos) std::swap(order[0], order[1]);
  for (const int qos : order) {
    if (qos >= 0) builder.add(directory_.qos()[qos], qos, user, member.account);
  }
  for (int i = member.association; i >= 0; i = directory_.associations()[i].parent) {
    builder.add(directory_.associations()[i], i, i == member.association);
  }
  return set;
}

}  // namespace twinrack
