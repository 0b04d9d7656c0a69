#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace twinrack {

/// A value that changes at a few points along an axis: free cores over time, or over the nodes of a cluster.
/// Neighbouring steps always differ, so the cost of a change follows the fragmentation and not the length of the axis.
template <class Key, class Value>
class StepFunction {
public:
  struct Step {
    Key from;
    Value value;
  };

  StepFunction() = default;
  StepFunction(Key from, Value value) : steps_{{from, std::move(value)}} {}

  std::size_t size() const { return steps_.size(); }
  const Step& operator[](std::size_t index) const { return steps_[index]; }

  /// The step that holds `key`; the first step also stands for all before it.
  std::size_t index_at(Key key) const {
    // Bisection without branches: the outcome of each comparison is a coin toss.
    std::size_t index = 0;
    for (std::size_t length = steps_.size(); length > 1; length -= length / 2) {
      index += steps_[index + length / 2].from <= key ? length / 2 : 0;
    }
    return index;
  }

  /// Extends the function from `from`, which must lie past every step.
  void append(Key from, const Value& value) {
    if (steps_.empty() || steps_.back().value != value) steps_.push_back({from, value});
  }
  void clear() { steps_.clear(); }

  /// Calls `change(value, from, to)` on each stretch of the half-open range.
  template <class Change>
  void update(Key from, Key to, Change change) {
    from = std::max(from, steps_.front().from);
    if (to <= from) return;
    const std::size_t first = split(index_at(from), from);
    std::size_t end = first;
    do {
      if (end + 1 == steps_.size() || to < steps_[end + 1].from) split(end, to);
      change(steps_[end].value, steps_[end].from, steps_[end + 1].from);
    } while (steps_[++end].from < to);

    const auto begin = steps_.begin() + static_cast<std::ptrdiff_t>(first == 0 ? 0 : first - 1);
    const auto stop = steps_.begin() + static_cast<std::ptrdiff_t>(end + 1);
    steps_.erase(std::unique(begin, stop, [](const Step& a, const Step& b) { return a.value == b.value; }), stop);
  }

  /// Forgets everything before `key`.
  void advance_to(Key key) {
    std::ptrdiff_t past = 0;
    while (past + 1 < std::ssize(steps_) && steps_[past + 1].from <= key) ++past;
    steps_.erase(steps_.begin(), steps_.begin() + past);
    steps_.front().from = key;
  }

private:
  std::size_t split(std::size_t index, Key key) {
    if (steps_[index].from == key) return index;
    steps_.insert(steps_.begin() + static_cast<std::ptrdiff_t>(index + 1), Step{key, steps_[index].value});
    return index + 1;
  }

  std::vector<Step> steps_;
};

}  // namespace twinrack
