#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <sys/mman.h>

namespace twinrack {

/// Makes room for a row for each job. Touching fresh memory 4 KB at a time takes about as long as parsing SWF, so the
/// kernel is asked for huge pages. That is only a hint, and room that stays untouched costs nothing.
template <class Row>
void reserve_large(std::vector<Row>& rows, std::size_t count) {
  constexpr std::size_t huge_page = 2U << 20U;
  rows.reserve(count);
  void* memory = rows.data();
  std::size_t size = rows.capacity() * sizeof(Row);
  if (std::align(huge_page, huge_page, memory, size) != nullptr) madvise(memory, size, MADV_HUGEPAGE);
}

}  // namespace twinrack
