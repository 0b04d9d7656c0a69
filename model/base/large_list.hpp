#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <sys/mman.h>

namespace twinrack {

/// Only a hint to Linux. Room that stays untouched costs nothing.
inline void advise_huge_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t huge_page = 2U << 20U;
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) madvise(memory, bytes, MADV_HUGEPAGE);
}

/// Makes room for a row for each job. Touching fresh memory 4 KB at a time takes about as long as parsing SWF.
template <class Row>
void reserve_large(std::vector<Row>& rows, std::size_t count) {
  rows.reserve(count);
  advise_huge_pages(rows.data(), rows.capacity() * sizeof(Row));
}

}  // namespace twinrack
