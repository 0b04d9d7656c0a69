#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include <sys/mman.h>
#include <unistd.h>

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

/// Turns the rows into zeros, and gives back the whole pages among them.
template <class Row>
  requires std::is_trivially_copyable_v<Row>
void discard_rows(std::span<Row> rows) {
  const auto page = static_cast<std::size_t>(getpagesize());
  void* memory = rows.data();
  std::size_t bytes = rows.size_bytes();
  std::memset(memory, 0, bytes);
  if (std::align(page, page, memory, bytes) != nullptr) madvise(memory, bytes - bytes % page, MADV_DONTNEED);
}

}  // namespace twinrack
