#pragma once

#include <cstdint>
#include <memory>

#include "model/base/large_list.hpp"

namespace twinrack::kernel {

template <class Item>
using Array = std::unique_ptr<Item[]>;

/// Not initialised: a page lands beside the thread that first writes it, which should be the one that will use it.
template <class Item>
Array<Item> allocate(std::int64_t count) {
  Array<Item> items = std::make_unique_for_overwrite<Item[]>(count);
  // With small pages, where each happens to land in the caches changes the time from run to run.
  advise_huge_pages(items.get(), count * sizeof(Item));
  return items;
}

/// Item `i` is `value(i)`.
template <class Value>
auto filled(std::int64_t count, Value value) {
  auto items = allocate<decltype(value(count))>(count);
#pragma omp parallel for schedule(static)
  for (std::int64_t i = 0; i < count; ++i) items[i] = value(i);
  return items;
}

}  // namespace twinrack::kernel
