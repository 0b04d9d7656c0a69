#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "model/cluster/cluster.hpp"
#include "model/scheduler/history.hpp"
#include "model/scheduler/placement/node_set.hpp"
#include "model/scheduler/placement/step_function.hpp"

namespace twinrack {

/// What a job holds, ascending by node.
using Placement = std::vector<Share>;

inline NodeId end_node(const Share& share) { return share.first_node + share.node_count; }
Tres tres_of(std::span<const Share> shares);

/// What is free on one node.
struct Vacancy {
  int group = -1;
  int cores = 0;  ///< Below 0 while a suspended job's cores are lent to its preemptor.
  Mebibytes memory;
  std::uint64_t gpus = 0;

  static Vacancy idle(const Cluster& cluster, int group);

  void take(const Share& share) {
    cores -= share.cores;
    memory -= share.memory;
    gpus &= ~share.gpus;
  }
  void release(const Share& share) {
    cores += share.cores;
    memory += share.memory;
    gpus |= share.gpus;
  }
  bool holds(const Share& share) const {
    return cores >= share.cores && memory >= share.memory && (share.gpus & ~gpus) == 0;
  }
  /// Leaves what is free in both.
  void narrow(const Vacancy& other) {
    cores = std::min(cores, other.cores);
    memory = std::min(memory, other.memory);
    gpus &= other.gpus;
  }
  bool operator==(const Vacancy&) const = default;
};

/// What is free on every node. Neighbours in the same state are one entry, so 90,000 idle nodes cost as much as one.
class Books {
public:
  Books() = default;
  /// An idle cluster.
  explicit Books(const Cluster& cluster);
  /// One vacancy for each node.
  explicit Books(std::span<const Vacancy> nodes);

  void take(std::span<const Share> shares);
  void release(std::span<const Share> shares);
  /// What suspension frees: a suspended job keeps its memory and GPUs.
  void take_cores(std::span<const Share> shares);
  void release_cores(std::span<const Share> shares);

  bool holds(std::span<const Share> shares) const;
  const Vacancy& at(NodeId node) const { return nodes_[nodes_.index_at(node)].value; }
  std::int64_t free_cores() const { return free_cores_; }

  /// Calls `visit(vacancy, first, end)` for each run of nodes in the same state.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t i = 0; i + 1 < nodes_.size(); ++i) visit(nodes_[i].value, nodes_[i].from, nodes_[i + 1].from);
  }
  /// The same, but only for the runs that hold one of `nodes`. Far into a backfill cycle those are few.
  template <class Visit>
  void for_each_among(const NodeSet& nodes, Visit visit) const {
    const NodeId end = nodes_[nodes_.size() - 1].from;
    for (std::size_t i = 0;; ++i) {
      const NodeId next = nodes.first_in(nodes_[i].from, end);
      if (next == end) return;
      if (nodes_[i + 1].from <= next) i = nodes_[i + 2].from > next ? i + 1 : nodes_.index_at(next);
      visit(nodes_[i].value, nodes_[i].from, nodes_[i + 1].from);
    }
  }

private:
  template <class Change>
  void change(std::span<const Share> shares, Change apply);

  StepFunction<NodeId, Vacancy> nodes_;  ///< Closed by an empty step past the last node.
  std::int64_t free_cores_ = 0;
};

}  // namespace twinrack
