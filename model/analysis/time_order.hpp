#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace twinrack {

/// Stable. A run's lists are mostly in order already, and what is in order at their beginning is not sorted again.
template <class Item>
void sort_by_time(std::vector<Item>& items, auto time_of) {
  const auto earlier = [&](const Item& a, const Item& b) { return std::invoke(time_of, a) < std::invoke(time_of, b); };
  const auto rest = std::is_sorted_until(items.begin(), items.end(), earlier);
  std::stable_sort(rest, items.end(), earlier);
  std::inplace_merge(items.begin(), rest, items.end(), earlier);
}

}  // namespace twinrack
