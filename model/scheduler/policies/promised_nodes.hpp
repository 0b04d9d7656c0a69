#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "model/scheduler/placement/books.hpp"

namespace twinrack {

/// The nodes that a backfill cycle has set aside, as steps over time. Neighbouring steps differ in their nodes.
class PromisedNodes {
public:
  explicit PromisedNodes(std::size_t cluster_size) : none_{NodeSet(cluster_size)} {}

  void clear(Seconds from) {
    steps_.clear();
    steps_.append(from, none_);
  }

  std::size_t size() const { return steps_.size(); }
  std::size_t index_at(Seconds moment) const { return steps_.index_at(moment); }
  /// `never` past the last step.
  Seconds from(std::size_t step) const { return step < size() ? steps_[step].from : never; }
  const NodeSet& nodes(std::size_t step) const { return steps_[step].value.nodes; }
  /// At least as many cores as the promises leave free by the end of the step, without preemption.
  std::int64_t most_cores(std::size_t step) const {
    return step + 1 < size() ? steps_[step + 1].value.free_cores - steps_[step].value.cores : unknown;
  }
  int node_count(std::size_t step) const { return steps_[step].value.node_count; }

  /// Whether a promise begins with the step.
  bool takes_more(std::size_t step) const { return steps_[step].value.promise_begins == steps_[step].from; }
  /// Whether one of `usable` comes free with the step.
  bool frees_any(std::size_t step, const NodeSet& usable) const {
    const Step& after = steps_[step].value;
    if (after.promise_ends != steps_[step].from) return false;
    return (usable.contains(after.freed_node) && !after.nodes.contains(after.freed_node)) ||
           usable.has_node_in_but_not(nodes(step - 1), after.nodes);
  }
  bool holds_any(const Placement& placement, Interval during);

  /// `cores` are those that the job will use. `free_cores` are at least what running jobs leave free at its two ends.
  void add(const Placement& placement, Interval during, std::int64_t cores,
           std::pair<std::int64_t, std::int64_t> free_cores);
  /// To be called when running jobs have left more free than was known.
  void forget_free_cores();

private:
  static constexpr std::int64_t unknown = std::numeric_limits<std::int64_t>::max();

  struct Step {
    NodeSet nodes;
    int node_count = 0;
    std::int64_t cores = 0;  ///< A floor under what the nodes withhold from others.
    std::int64_t free_cores = unknown;
    /// A step that is cut in two passes these on, so they count only if they are its own start.
    Seconds promise_begins = never, promise_ends = never;
    NodeId freed_node = 0;  ///< One of the promise that ends.

    /// Slurm's tries depend on where the steps are, so only the nodes may tell two apart.
    friend bool absorbs(Step& step, const Step& next) {
      if (step.node_count != next.node_count || step.nodes != next.nodes) return false;
      step.cores = std::min(step.cores, next.cores);
      return true;
    }
  };

  void list_words(const Placement& placement);

  Step none_;
  StepFunction<Seconds, Step> steps_;
  std::vector<NodeSet::Word> words_;
};

}  // namespace twinrack
