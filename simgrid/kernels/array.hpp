#pragma once

#include <cstdint>
#include <memory>

#include <sys/mman.h>

namespace twinrack::kernel {

template <class Item>
using Array = std::unique_ptr<Item[]>;

/// Not initialised: a page lands beside the thread that first writes it, which should be the one that will use it.
template <class Item>
Array<Item> allocate(std::int64_t count) {
  Array<Item> items = std::make_unique_for_overwrite<Item[]>(count);
  // With small pages, where each happens to land in the caches changes the time from run to run. It is only advice.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  void* start = items.get();
  std::size_t bytes = count * sizeof(Item);
  if (std::align(huge_page, huge_page, start, bytes) != nullptr) madvise(start, bytes, MADV_HUGEPAGE);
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
