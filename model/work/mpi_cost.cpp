#include "model/work/mpi_cost.hpp"

#include <algorithm>
#include <cstdint>

#include <boost/container/small_vector.hpp>

#include "model/work/mpi_protocol.hpp"

namespace twinrack {
namespace {

/// The consecutive ranks of one node, or of one leaf switch.
struct RankRange {
  std::int64_t first = 0, end = 0;
  int nodes = 1;

  std::int64_t count() const { return end - first; }
};

using RankRanges = boost::container::small_vector<RankRange, 32>;

ExchangeCost repeated(const ExchangeCost& cost, double times) {
  return {cost.alone * times, cost.sent_by_node * times, cost.sent_by_leaf * times};
}

/// Messages that start at different times queue less than those that start together. The half is fitted to SMPI.
Seconds out_of_step(Seconds together, Seconds alone) { return std::max(alone, together - alone / 2); }

/// How many of the ranks in `range` have their partner outside it, when partners differ in bit `bit` alone.
std::int64_t partners_outside(RankRange range, int bit) {
  const std::int64_t distance = std::int64_t{1} << bit;
  const auto lower_partners_below = [&](std::int64_t rank) {
    return (rank >> (bit + 1) << bit) + std::min(rank & (2 * distance - 1), distance);
  };
  if (range.count() <= distance) return range.count();
  return range.count() - 2 * (lower_partners_below(range.end - distance) - lower_partners_below(range.first));
}

/// An exchange is a series of rounds. All nodes are taken to be like the fullest, and all links like the slowest.
class ExchangeModel {
public:
  ExchangeModel(const Cluster& cluster, const NodeUses& uses) : fabric_(cluster.network()) {
    int leaf = -1;
    for (const NodeUse& use : uses) {
      nodes_.push_back({ranks_, ranks_ + use.ranks});
      if (cluster.leaf_of(use.node) != leaf) leaves_.push_back({ranks_, ranks_, 0});
      leaf = cluster.leaf_of(use.node);
      ranks_ += use.ranks;
      leaves_.back().end = ranks_;
      ++leaves_.back().nodes;
      link_ = nodes_.size() == 1 ? cluster.link_of(use.node) : std::min(link_, cluster.link_of(use.node));
      if (use.ranks <= most_ranks_) continue;
      most_ranks_ = use.ranks;
      fullest_ = &cluster.group_of(use.node).figures;
    }
    for (const RankRange& range : leaves_) most_nodes_ = std::max(most_nodes_, range.nodes);
  }

  ExchangeCost once(Pattern pattern, Bytes size) const {
    if (ranks_ < 2) return {};
    switch (pattern) {
      case Pattern::PingPong: return ping_pong(size);
      case Pattern::Halo: return halo(size);
      case Pattern::Allreduce: return allreduce(size);
      case Pattern::AllToAll: return all_to_all(size);
    }
    return {};
  }

private:
  bool is_local() const { return nodes_.size() == 1; }

  /// For `messages` at once inside the fullest node.
  Seconds inside(Bytes size, std::int64_t messages) const {
    if (messages <= 0) return {};
    const MessageCost& cost = fullest_->local_mpi;
    const BytesPerSecond share = local_mpi_bus(*fullest_) / static_cast<double>(messages);
    return cost.latency + cost.overhead(size) + size / std::min(cost.bandwidth, share);
  }

  /// The same in a job on several nodes, where slower hops put some eager ranks out of step.
  Seconds inside_among_nodes(Bytes size, std::int64_t messages) const {
    const Seconds in_step = inside(size, messages);
    if (is_local() || messages <= 0 || size >= eager_limit) return in_step;
    return (in_step + out_of_step(in_step, inside(size, 1))) / 2;
  }

  /// For `messages` at once over one node's link.
  Seconds between(Bytes size, std::int64_t messages) const {
    if (messages <= 0) return {};
    return fabric_.latency + fabric_.overhead(size) + size * static_cast<double>(messages) / link_;
  }

  /// Of bytes that one node of each leaf sends to another leaf, spread over the leaf's nodes.
  Bytes from_one_node_of_leaf(Bytes sent) const { return leaves_.size() == 1 ? Bytes{} : sent / most_nodes_; }

  ExchangeCost ping_pong(Bytes size) const {
    if (is_local()) return {inside(size, 1) * 2};
    return {between(size, 1) * 2, size, from_one_node_of_leaf(size)};
  }

  /// All ranks pass a message up the line, and then one down it. The line's ends are not joined.
  ExchangeCost halo(Bytes size) const {
    const Seconds shift = std::max(inside_among_nodes(size, most_ranks_ - 1), between(size, is_local() ? 0 : 1));
    const auto neighbours = [](const RankRanges& all) { return std::min(2.0, static_cast<double>(all.size()) - 1); };
    return {shift * 2, size * neighbours(nodes_), from_one_node_of_leaf(size * neighbours(leaves_))};
  }

  ExchangeCost allreduce(Bytes size) const {
    const AllreduceMethod method = allreduce_method(size, ranks_);
    ExchangeCost cost = method == AllreduceMethod::Ring ? ring(size) : butterfly(size, method);
    cost.alone += summing(size, allreduce_pairs(method, ranks_));
    return cost;
  }

  /// The busiest rank on its one core, or the busiest node on its memory.
  Seconds summing(Bytes size, std::int64_t pairs) const {
    const Bytes first = allreduce_arithmetic(size, ranks_, 0);
    const Bytes last = allreduce_arithmetic(size, ranks_, ranks_ - 1);
    // A pair's own sum hides behind eager messages.
    const Bytes second = size < eager_limit ? last : allreduce_arithmetic(size, ranks_, 1);
    Bytes most;
    for (const RankRange& node : nodes_) {
      const auto paired = static_cast<double>(std::clamp(2 * pairs - node.first, std::int64_t{}, node.count()));
      most = std::max(most, (first + second) * (paired / 2) + last * (static_cast<double>(node.count()) - paired));
    }
    return std::max(second / std::min(fullest_->core_memory_bandwidth, fullest_->memory_bandwidth),
                    most / fullest_->memory_bandwidth);
  }

  ExchangeCost ring(Bytes size) const {
    const auto ranks = static_cast<double>(ranks_);
    const Bytes share = size / ranks;
    if (is_local()) return repeated({inside(share, ranks_)}, 2 * (ranks - 1));
    const Seconds near = inside_among_nodes(share, most_ranks_ - 1);
    const Seconds far = between(share, 1);
    // Eager messages overlap, so a slow hop delays a share only as it passes. Otherwise it holds up every round.
    const double far_part = static_cast<double>(nodes_.size()) / ranks;
    const Seconds round =
        share < eager_limit ? std::max(far * far_part + near * (1 - far_part), share / link_) : std::max(near, far);
    return repeated({round, share, from_one_node_of_leaf(share)}, 2 * (ranks - 1));
  }

  /// Doubling or halving.
  ExchangeCost butterfly(Bytes size, AllreduceMethod method) const {
    const std::int64_t pairs = allreduce_pairs(method, ranks_);
    const std::int64_t players = ranks_ - pairs;
    const auto playing = [pairs](RankRange range) {
      const auto before = [pairs](std::int64_t rank) { return rank - std::min((rank + 1) / 2, pairs); };
      return RankRange{before(range.first), before(range.end)};
    };

    RankRanges nodes;
    for (const RankRange& node : nodes_) nodes.push_back(playing(node));
    const bool halves = method == AllreduceMethod::Halving;
    const bool is_in_step = pairs == 0 && !halves && ranks_ % most_ranks_ == 0;

    ExchangeCost cost;
    if (pairs > 0) {
      const bool is_split = std::ranges::any_of(
          nodes_, [pairs](const RankRange& node) { return node.end < 2 * pairs && node.end % 2 == 1; });
      const Seconds near = inside(size, std::min<std::int64_t>(pairs, most_ranks_ / 2));
      // An eager result travels while the others go on, unless pairs wait for pairs.
      const bool is_hidden = size < eager_limit && 2 * pairs <= players;
      cost.alone = std::max(near, between(size, is_split ? 1 : 0)) * (is_hidden ? 1 : 2);
    }
    for (int bit = 0; players >> bit > 1; ++bit) {
      if (halves) size = size / 2;
      ExchangeCost round = swap_round(nodes, bit, size, is_in_step);
      std::int64_t leaving_leaf = 0;
      for (const RankRange& leaf : leaves_) leaving_leaf = std::max(leaving_leaf, partners_outside(playing(leaf), bit));
      round.sent_by_leaf = size * static_cast<double>(leaving_leaf) / most_nodes_;
      cost += repeated(round, halves ? 2 : 1);
    }
    cost.alone = std::max(cost.alone, cost.sent_by_node / link_);
    cost.sent_by_leaf = std::min(cost.sent_by_leaf, cost.sent_by_node);
    return cost;
  }

  /// Every rank swaps with the one that differs in `bit`. Rounds overlap, so the mean rank counts and not the slowest.
  ExchangeCost swap_round(const RankRanges& nodes, int bit, Bytes size, bool is_in_step) const {
    const MessageCost& local = fullest_->local_mpi;
    const Seconds near = local.latency + local.overhead(size);
    const Seconds far = fabric_.latency + fabric_.overhead(size);
    const Seconds copying = size / local.bandwidth;
    const Seconds on_bus = size / local_mpi_bus(*fullest_);
    const Seconds on_link = size / link_;
    Seconds total;
    double all_leaving = 0;
    double most_leaving = 0;
    for (const RankRange& node : nodes) {
      const auto leaving = static_cast<double>(partners_outside(node, bit));
      const double staying = static_cast<double>(node.count()) - leaving;
      total += (far + on_link * leaving) * leaving + (near + std::max(copying, on_bus * staying)) * staying;
      all_leaving += leaving;
      most_leaving = std::max(most_leaving, leaving);
    }
    const auto players = static_cast<double>(nodes.back().end);
    const double far_part = all_leaving / players;
    Seconds time = total / players;
    if (!is_in_step && size < eager_limit)
      time = out_of_step(time, (far + on_link) * far_part + (near + copying) * (1 - far_part));
    // A chain of messages meets more slow hops than the mean. The half is fitted to SMPI.
    if (far_part > 0) time += std::max(Seconds{}, fabric_.latency - local.latency) * ((1 - far_part) / 2);
    return {time, size * most_leaving};
  }

  /// In each round, every rank sends to one other and receives from one other.
  ExchangeCost all_to_all(Bytes size) const {
    const auto crossing = [&](const RankRanges& ranges) {
      double most = 0;
      for (const RankRange& range : ranges)
        most = std::max(most, static_cast<double>(range.count()) * static_cast<double>(ranks_ - range.count()));
      return size * most;
    };
    const Bytes sent = crossing(nodes_);
    const Seconds far = (fabric_.latency + fabric_.overhead(size)) * static_cast<double>(ranks_ - most_ranks_);
    const Seconds near = inside_among_nodes(size, most_ranks_) * (most_ranks_ - 1);
    return {near + far + sent / link_, sent, std::min(sent, crossing(leaves_) / most_nodes_)};
  }

  const Fabric& fabric_;
  RankRanges nodes_, leaves_;
  std::int64_t ranks_ = 0;
  int most_ranks_ = 0;  ///< On one node.
  int most_nodes_ = 0;  ///< On one leaf.
  const NodeFigures* fullest_ = nullptr;
  BytesPerSecond link_;  ///< The slowest.
};

}  // namespace

ExchangeCost exchange_cost(const Exchange& exchange, const Cluster& cluster, const NodeUses& uses) {
  return repeated(ExchangeModel(cluster, uses).once(exchange.pattern, exchange.size), exchange.count);
}

}  // namespace twinrack
