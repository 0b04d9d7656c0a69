#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/scheduler/placement/shape.hpp"

namespace twinrack {

/// The cores that come free as running jobs end, on the nodes that then have at least some least room. Counting these
/// is far cheaper than selecting nodes, and mostly tells when a job fits.
class Gains {
public:
  /// Begins with what is free in `books`.
  void reset(const Books& books, NodeRoom least);
  NodeRoom least() const { return least_; }

  /// How many ends have been added.
  std::size_t ends() const { return past_.size() - 1; }
  /// Without `frees_cores`, the job's cores were counted as free before; so for its memory and GPUs.
  void add_end(std::span<const Share> shares, bool frees_cores, bool frees_the_rest);

  /// The cores on `nodes` that are free from the start (0), or that the end of that number adds.
  std::int64_t on(const NodeSet& nodes, std::size_t end) const {
    std::int64_t cores = 0;
    for (std::size_t i = end == 0 ? 0 : past_[end - 1]; i < past_[end]; ++i) cores += gains_[i].on(nodes);
    return cores;
  }
  /// Adds to `cores` what the ends after `ended` bring on `nodes`, until they are `wanted` or `ended` is `last`.
  void gather(const NodeSet& nodes, std::int64_t wanted, std::size_t last, std::size_t& ended,
              std::int64_t& cores) const;

private:
  /// So many cores on each of some nodes.
  struct Gain {
    std::uint64_t bits = 0;
    int index = 0;
    int cores = 0;

    std::int64_t on(const NodeSet& nodes) const { return std::int64_t{cores} * nodes.count_in({bits, index}); }
  };

  bool any_core_serves() const { return least_ == NodeRoom{}; }
  int useful(NodeRoom room) const {
    return room.cores >= least_.cores && room.gpus >= least_.gpus && room.memory >= least_.memory ? room.cores : 0;
  }
  void add(NodeId first, NodeId end, int cores);

  NodeRoom least_;
  std::vector<NodeRoom> rooms_;  ///< By node, unless any core serves.
  std::vector<Gain> gains_;
  std::vector<std::size_t> past_;  ///< Where the gains of the start, and of each end, stop.
};

}  // namespace twinrack
