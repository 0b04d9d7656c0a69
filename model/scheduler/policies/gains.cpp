#include "model/scheduler/policies/gains.hpp"

#include <algorithm>
#include <bit>

namespace twinrack {

void Gains::add(NodeId first, NodeId end, int cores) {
  if (cores <= 0) return;
  const std::size_t own = past_.empty() ? 0 : past_.back();
  NodeSet::for_each_word(first, end, [&](NodeSet::Word word) {
    if (gains_.size() == own || gains_.back().index != word.index || gains_.back().cores != cores) {
      gains_.emplace_back();
      gains_.back().index = word.index;
      gains_.back().cores = cores;
    }
    gains_.back().bits |= word.bits;
  });
}

void Gains::reset(const Books& books, NodeRoom least) {
  least_ = least;
  gains_.clear();
  past_.clear();
  if (!any_core_serves()) rooms_.resize(books.node_count());
  books.for_each([&](const Vacancy& vacancy, NodeId first, NodeId end) {
    const NodeRoom room{vacancy.cores, std::popcount(vacancy.gpus), vacancy.memory};
    add(first, end, any_core_serves() ? room.cores : useful(room));
    if (!any_core_serves()) std::fill(rooms_.begin() + first, rooms_.begin() + end, room);
  });
  past_.push_back(gains_.size());
}

void Gains::add_end(std::span<const Share> shares, bool frees_cores, bool frees_the_rest) {
  for (const Share& share : shares) {
    const int cores = frees_cores ? share.cores : 0;
    if (any_core_serves()) {
      add(share.first_node, end_node(share), cores);
      continue;
    }
    for (NodeId node = share.first_node; node < end_node(share); ++node) {
      NodeRoom& room = rooms_[node];
      const int before = useful(room);
      room.cores += cores;
      if (frees_the_rest) {
        room.gpus += std::popcount(share.gpus);
        room.memory += share.memory;
      }
      add(node, node + 1, useful(room) - before);
    }
  }
  past_.push_back(gains_.size());
}

void Gains::gather(const NodeSet& nodes, std::int64_t wanted, std::size_t last, std::size_t& ended,
                   std::int64_t& cores) const {
  std::size_t at = past_[ended];
  std::int64_t total = cores;
  for (const std::size_t stop = past_[last]; total < wanted && at < stop; ++at) total += gains_[at].on(nodes);
  ended = total < wanted ? last : std::max(ended, count_up_to(std::span(past_), at - 1));
  for (; at < past_[ended]; ++at) total += gains_[at].on(nodes);
  cores = total;
}

}  // namespace twinrack
