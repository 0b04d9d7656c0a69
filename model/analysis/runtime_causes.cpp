#include "model/analysis/runtime_causes.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace twinrack {
namespace {

/// A job's nodes, and the leaf switches whose uplinks can hold it up.
class Footprint {
public:
  Footprint(const Run& run, const Attempt& job)
      : cluster_(run.cluster),
        on_login_(job.started_by == StartedBy::Login),
        login_(run.history.requests[job.request].required_nodes) {
    for (const Share& share : run.history.shares_of(job)) {
      for (NodeId node = share.first_node; node < share.first_node + share.node_count; ++node) {
        nodes_.insert(node);
        if (cluster_.network().oversubscription > 1) leaves_.insert(cluster_.leaf_of(node));
      }
    }
  }

  bool competes(Activity own, const Footprint& other, Activity others) const {
    const auto on_links = [](Activity activity) {
      return activity == Activity::Network || activity == Activity::Storage;
    };
    if (own == others && own == Activity::Storage) return true;
    if (on_links(own) && on_links(others)) {
      return meet(nodes_, other.nodes_) ||
             (uses_uplinks(own) && other.uses_uplinks(others) && meet(leaves_, other.leaves_));
    }
    return own == others && (meet(nodes_, other.nodes_) || (on_login_ && other.on_login_ && login_ == other.login_));
  }

private:
  bool uses_uplinks(Activity activity) const { return activity == Activity::Storage || leaves_.size() > 1; }
  static bool meet(const std::set<int>& a, const std::set<int>& b) {
    return std::ranges::any_of(a, [&](int member) { return b.contains(member); });
  }

  const Cluster& cluster_;
  bool on_login_;
  Symbol login_;  ///< Empty for the first login node.
  std::set<int> nodes_, leaves_;
};

bool was_slowed(Seconds time, Seconds alone) { return time > alone * 1.001 + Seconds{1e-4}; }

void add_rivals(const Run& run, const Stint& own, std::map<AttemptId, Seconds>& rivals) {
  const Footprint footprint(run, run.history.attempts[own.attempt]);
  for (const Stint& other : run.history.stints) {
    if (!other.shared || other.attempt == own.attempt || !other.when.overlaps(own.when)) continue;
    if (!footprint.competes(own.activity, Footprint(run, run.history.attempts[other.attempt]), other.activity))
      continue;
    rivals[other.attempt] += std::min(own.when.to, other.when.to) - std::max(own.when.from, other.when.from);
  }
}

}  // namespace

std::string_view to_string(Activity activity) {
  constexpr auto names =
      std::to_array<std::string_view>({"compute", "memory", "network", "storage", "gpu", "scratch", "other"});
  return names.at(static_cast<std::size_t>(activity));
}

std::vector<RuntimePart> split_runtime(const Run& run, AttemptId attempt) {
  std::map<Activity, std::pair<RuntimePart, std::map<AttemptId, Seconds>>> parts;
  for (const Stint& stint : run.history.stints) {
    if (stint.attempt != attempt) continue;
    auto& [part, rivals] = parts[stint.activity];
    part.activity = stint.activity;
    part.time += stint.when.to - stint.when.from;
    part.alone += stint.alone;
    if (stint.shared && was_slowed(stint.when.to - stint.when.from, stint.alone)) add_rivals(run, stint, rivals);
  }
  std::vector<RuntimePart> split;
  for (const auto& [activity, entry] : parts) {
    const std::map<AttemptId, Seconds>& rivals = entry.second;
    RuntimePart& part = split.emplace_back(entry.first);
    for (const auto& [rival, time] : rivals) part.slowed_by.push_back(rival);
    std::ranges::stable_sort(part.slowed_by, std::greater(), [&](AttemptId rival) { return rivals.at(rival); });
  }
  return split;
}

}  // namespace twinrack
