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
  NodeSet() = default;
  explicit NodeSet(std::size_t cluster_size, std::span<const NodeId> nodes = {}) : words_((cluster_size + 63) / 64) {
    for (const NodeId node : nodes) words_[node / 64] |= std::uint64_t{1} << node % 64;
  }

  bool contains(NodeId node) const { return (words_[node / 64] >> node % 64 & 1) != 0; }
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
  bool operator==(const NodeSet&) const = default;

  void insert(NodeId first, NodeId end) {
    change(first, end, [](std::uint64_t& word, std::uint64_t bits) { word |= bits; });
  }
  void erase(NodeId first, NodeId end) {
    change(first, end, [](std::uint64_t& word, std::uint64_t bits) { word &= ~bits; });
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
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= ~other.words_[i];
    return *this;
  }
  /// Whether some node of this set is in neither of the others.
  bool has_node_outside(const NodeSet& a, const NodeSet& b) const {
    std::uint64_t outside = 0;
    for (std::size_t i = 0; i < words_.size(); ++i) outside |= words_[i] & ~a.words_[i] & ~b.words_[i];
    return outside != 0;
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
  friend class NodeCounter;
  static constexpr std::uint64_t everything = ~std::uint64_t{0};

  /// The first member in the range, or with `invert` set the first node that is not one; `end` if there is none.
  NodeId find(NodeId first, NodeId end, std::uint64_t invert) const {
    for (; first < end; first = (first | 63) + 1) {
      const std::uint64_t bits = (words_[first / 64] ^ invert) >> first % 64;
      if (bits != 0) return std::min(end, first + std::countr_zero(bits));
    }
    return end;
  }

  template <class Change>
  void change(NodeId first, NodeId end, Change apply) {
    for (; first < end; first = (first | 63) + 1) {
      const int width = std::min(end - first, 64 - first % 64);
      apply(words_[first / 64], everything >> (64 - width) << first % 64);
    }
  }

  std::vector<std::uint64_t> words_;
};

/// Counts the members of a set in any range at a fixed cost. The set must stay as it is meanwhile.
class NodeCounter {
public:
  void index(const NodeSet& nodes) {
    words_ = nodes.words_;
    before_.resize(words_.size() + 1);
    for (std::size_t i = 0; i < words_.size(); ++i) before_[i + 1] = before_[i] + std::popcount(words_[i]);
  }
  int total() const { return before_.back(); }
  int in(NodeId first, NodeId end) const {
    if (end == first + 1) return static_cast<int>(words_[first >> 6] >> (first & 63) & 1);
    return before(end) - before(first);
  }

private:
  int before(NodeId node) const {
    const auto word = static_cast<unsigned>(node) / 64;
    const auto bit = static_cast<unsigned>(node) % 64;
    return before_[word] + (bit == 0 ? 0 : std::popcount(words_[word] << (64 - bit)));
  }

  std::span<const std::uint64_t> words_;
  std::vector<int> before_;
};

}  // namespace twinrack
