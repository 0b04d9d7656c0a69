#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace twinrack {

/// A list that is filled anew in every cycle. Its items never move, and keep their memory for the next time.
template <class Item>
class Recycled {
public:
  void clear() { in_use_ = 0; }
  bool empty() const { return in_use_ == 0; }
  Item& front() const { return *items_.front(); }
  std::span<const std::unique_ptr<Item>> items() const { return std::span(items_).first(in_use_); }

  /// It is as it was left when last used.
  Item& add() {
    if (in_use_ == items_.size()) items_.push_back(std::make_unique<Item>());
    return *items_[in_use_++];
  }
  /// Null if there is none.
  template <class Predicate>
  Item* find(Predicate matches) const {
    for (const std::unique_ptr<Item>& item : items()) {
      if (matches(*item)) return item.get();
    }
    return nullptr;
  }

private:
  std::vector<std::unique_ptr<Item>> items_;
  std::size_t in_use_ = 0;
};

}  // namespace twinrack
