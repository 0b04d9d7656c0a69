#include "model/scheduler/policies/promised_nodes.hpp"

#include <bit>

namespace twinrack {

void PromisedNodes::list_words(const Placement& placement) {
  words_.clear();
  for (const Share& share : placement) {
    NodeSet::for_each_word(share.first_node, end_node(share), [&](NodeSet::Word word) {
      if (words_.empty() || words_.back().index != word.index) words_.push_back({0, word.index});
      words_.back().bits |= word.bits;
    });
  }
}

bool PromisedNodes::holds_any(const Placement& placement, Interval during) {
  list_words(placement);
  for (std::size_t step = index_at(during.from); from(step) < during.to; ++step) {
    int held = 0;
    for (const NodeSet::Word word : words_) held |= nodes(step).count_in(word);
    if (held != 0) return true;
  }
  return false;
}

void PromisedNodes::add(const Placement& placement, Interval during, std::int64_t cores,
                        std::pair<std::int64_t, std::int64_t> free_cores) {
  list_words(placement);
  steps_.update(during.from, during.to, [&](Step& step, Seconds from, Seconds) {
    for (const NodeSet::Word word : words_) {
      step.node_count += std::popcount(word.bits) - step.nodes.count_in(word);
      step.nodes.insert(word);
    }
    step.cores += cores;
    if (from != during.from) return;
    step.promise_begins = from;
    step.free_cores = free_cores.first;
  });
  if (const std::size_t after = index_at(during.to); from(after) == during.to) {
    Step& step = steps_.value(after);
    step.promise_ends = during.to;
    step.freed_node = placement.front().first_node;
    step.free_cores = free_cores.second;
  }
}

void PromisedNodes::forget_free_cores() {
  for (std::size_t step = 0; step < size(); ++step) steps_.value(step).free_cores = unknown;
}

}  // namespace twinrack
