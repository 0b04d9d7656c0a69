#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "model/cluster/cluster.hpp"

namespace twinrack {

/// A set of a cluster's nodes, one bit each, that is quick to walk in runs of neighbours. Ranges are half-open.
class NodeSet {
public:
  /// Some of 64 neighbouring nodes. A few of these stand for a job's nodes at less cost than a whole set.
  struct Word {
    std::uint64_t bits = 0;
    int index = 0;
  };
  template <class Visit>
  static void for_each_word(NodeId first, NodeId end, Visit visit) {
    for (; first < end; first = (first | 63) + 1) {
      const int width = std::min(end - first, 64 - (first & 63));
      visit(Word{everything >> (64 - width) << (first & 63), first >> 6});
    }
  }

  NodeSet() = default;
  explicit NodeSet(std::size_t cluster_size, std::span<const NodeId> nodes = {}) : words_((cluster_size + 63) / 64) {
    for (const NodeId node : nodes) words_[node / 64] |= std::uint64_t{1} << node % 64;
  }

  bool contains(NodeId node) const { return (words_[node >> 6] >> (node & 63) & 1) != 0; }
  /// `end` if there is none.
  NodeId first_in(NodeId first, NodeId end) const { return find(first, end, 0); }
  NodeId first_not_in(NodeId first, NodeId end) const { return find(first, end, everything); }
  bool any_in(NodeId first, NodeId end) const { return find(first, end, 0) < end; }
  bool all_in(NodeId first, NodeId end) const { return find(first, end, everything) == end; }
  bool empty() const {
    return std::ranges::all_of(words_, [](std::uint64_t word) { return word == 0; });
  }
  int count() const {
    int total = 0;
    for (const std::uint64_t word : words_) total += std::popcount(word);
    return total;
  }
  int count_in(Word word) const { return std::popcount(words_[word.index] & word.bits); }
  bool operator==(const NodeSet&) const = default;

  void insert(Word word) { words_[word.index] |= word.bits; }
  void insert(NodeId first, NodeId end) {
    for_each_word(first, end, [&](Word word) { insert(word); });
  }
  void erase(NodeId first, NodeId end) {
    for_each_word(first, end, [&](Word word) { words_[word.index] &= ~word.bits; });
  }
  NodeSet& operator&=(const NodeSet& other) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= other.words_[i];
    return *this;
  }
  NodeSet& operator|=(const NodeSet& other) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
    return *this;
  }
  NodeSet& operator-=(const NodeSet& other) {
#pragma GCC unroll 4
    for (std::size_t i = 0, count = words_.size(); i < count; ++i) words_[i] &= ~other.words_[i];
    return *this;
  }
  bool has_node_in_but_not(const NodeSet& in, const NodeSet& not_in) const {
    for (std::size_t i = 0; i < words_.size(); ++i) {
      if ((words_[i] & in.words_[i] & ~not_in.words_[i]) != 0) return true;
    }
    return false;
  }

  /// Calls `visit(first, end)` for each run of neighbours within the range.
  template <class Visit>
  void for_each_run(NodeId first, NodeId end, Visit visit) const {
    while ((first = find(first, end, 0)) < end) {
      const NodeId gap = find(first, end, everything);
      visit(first, gap);
      first = gap;
    }
  }
  template <class Visit>
  void for_each(Visit visit) const {
    for_each_run(0, static_cast<NodeId>(words_.size() * 64), [&](NodeId first, NodeId end) {
      for (NodeId node = first; node < end; ++node) visit(node);
    });
  }

private:
  static constexpr std::uint64_t everything = ~std::uint64_t{0};

  /// The first member in the range, or with `invert` set the first node that is not one; `end` if there is none.
  NodeId find(NodeId first, NodeId end, std::uint64_t invert) const {
    for (; first < end; first = (first | 63) + 1) {
      const std::uint64_t bits = (words_[first >> 6] ^ invert) >> (first & 63);
      if (bits != 0) return std::min(end, first + std::countr_zero(bits));
    }
    return end;
  }

  std::vector<std::uint64_t> words_;
};

}  // namespace twinrack
