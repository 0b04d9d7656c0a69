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
/// Whether any of the shares is on one of the nodes.
inline bool lies_on(std::span<const Share> shares, const NodeSet& nodes) {
  return std::ranges::any_of(shares,
                             [&](const Share& share) { return nodes.any_in(share.first_node, end_node(share)); });
}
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
  NodeId node_count() const { return nodes_[nodes_.size() - 1].from; }
  std::int64_t free_cores() const { return free_cores_; }

  /// Calls `visit(vacancy, first, end)` for each run of nodes in the same state.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t i = 0; i + 1 < nodes_.size(); ++i) visit(nodes_[i].value, nodes_[i].from, nodes_[i + 1].from);
  }
  /// The same for the runs with at least `cores` free that hold one of `nodes`. `first` is then one of those.
  template <class Visit>
  void for_each_with(int cores, const NodeSet& nodes, Visit visit) const {
    constexpr std::size_t near = 8;
    const std::size_t runs = nodes_.size() - 1;
    for (std::size_t i = 0; i < runs;) {
      if (nodes_[i].value.cores < cores) {
        ++i;
      } else if (const NodeId first = nodes.first_in(nodes_[i].from, node_count()); first < nodes_[i + 1].from) {
        visit(nodes_[i].value, first, nodes_[i + 1].from);
        ++i;
      } else if (i + near < runs && nodes_[i + near].from <= first) {
        i = nodes_.index_at(first);
      } else {
        while (++i < runs && nodes_[i + 1].from <= first) {
        }
      }
    }
  }

  /// Builds them anew, by ascending nodes. `finish` gives those after the last one nothing.
  void begin_anew();
  void append(NodeId node, const Vacancy& vacancy);
  void finish(NodeId node_count);

private:
  template <class Change>
  void change(std::span<const Share> shares, Change apply);

  StepFunction<NodeId, Vacancy> nodes_;  ///< Closed by an empty step past the last node.
  std::int64_t free_cores_ = 0;
  NodeId next_node_ = 0;  ///< While they are built.
};

}  // namespace twinrack
