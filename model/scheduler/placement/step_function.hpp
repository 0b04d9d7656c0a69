#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <utility>
#include <vector>

namespace twinrack {

/// How many of the ascending items are at most `key`. It bisects without branches, as each comparison is a coin toss.
template <class Item, class Key, class KeyOf = std::identity>
std::size_t count_up_to(std::span<const Item> items, Key key, KeyOf key_of = {}) {
  std::size_t count = 0;
  for (std::size_t length = items.size() + 1; length > 1; length -= length / 2)
    count += std::invoke(key_of, items[count + length / 2 - 1]) <= key ? length / 2 : 0;
  return count;
}

/// Whether two neighbouring steps are one. A type can have its own, and then make the first stand for both.
template <class Value>
bool absorbs(const Value& step, const Value& next) {
  return step == next;
}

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
  /// For changes that leave it as different from its neighbours as it was.
  Value& value(std::size_t index) { return steps_[index].value; }

  /// The step that holds `key`; the first step also stands for all before it.
  std::size_t index_at(Key key) const { return count_up_to(std::span(steps_).subspan(1), key, &Step::from); }

  /// Extends the function from `from`, which must lie past every step.
  void append(Key from, const Value& value) {
    if (steps_.empty() || !absorbs(steps_.back().value, value)) steps_.push_back({from, value});
  }
  void clear() { steps_.clear(); }

  /// Calls `change(value, from, to)` on each stretch of the half-open range.
  template <class Change>
  void update(Key from, Key to, Change change) {
    from = std::max(from, steps_.front().from);
    if (to <= from) return;
    const std::size_t first = cut_out(index_at(from), from, to);
    std::size_t end = first;
    do {
      if (end + 1 == steps_.size() || to < steps_[end + 1].from) split(end, to);
      change(steps_[end].value, steps_[end].from, steps_[end + 1].from);
    } while (steps_[++end].from < to);

    std::size_t kept = first == 0 ? 0 : first - 1;
    for (std::size_t next = kept + 1; next <= end; ++next) {
      if (!absorbs(steps_[kept].value, steps_[next].value) && ++kept != next) steps_[kept] = std::move(steps_[next]);
    }
    steps_.erase(steps_.begin() + static_cast<std::ptrdiff_t>(kept + 1),
                 steps_.begin() + static_cast<std::ptrdiff_t>(end + 1));
  }

  /// Forgets everything before `key`.
  void advance_to(Key key) {
    std::ptrdiff_t past = 0;
    while (past + 1 < std::ssize(steps_) && steps_[past + 1].from <= key) ++past;
    steps_.erase(steps_.begin(), steps_.begin() + past);
    steps_.front().from = key;
  }

private:
  /// Splits at `from`, and at `to` as well if that lies in the same step: the later steps then move only once.
  std::size_t cut_out(std::size_t index, Key from, Key to) {
    if (steps_[index].from == from || (index + 1 < steps_.size() && steps_[index + 1].from <= to))
      return split(index, from);
    steps_.insert(steps_.begin() + static_cast<std::ptrdiff_t>(index + 1), 2, Step{to, steps_[index].value});
    steps_[index + 1].from = from;
    return index + 1;
  }

  std::size_t split(std::size_t index, Key key) {
    if (steps_[index].from == key) return index;
    steps_.insert(steps_.begin() + static_cast<std::ptrdiff_t>(index + 1), Step{key, steps_[index].value});
    return index + 1;
  }

  std::vector<Step> steps_;
};

}  // namespace twinrack
