#include "model/analysis/interval_index.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "model/analysis/time_order.hpp"
#include "model/base/large_list.hpp"

namespace twinrack {

IntervalIndex::IntervalIndex(std::vector<Entry> entries) : entries_(std::move(entries)) {
  std::erase_if(entries_, [](const Entry& entry) { return entry.when.to <= entry.when.from; });
  sort_by_time(entries_, [](const Entry& entry) { return entry.when.from; });
  const std::size_t leaves = std::bit_ceil(entries_.size());
  reserve_large(latest_end_, 2 * leaves);
  latest_end_.assign(2 * leaves, never * -1);
  for (std::size_t i = 0; i < entries_.size(); ++i) latest_end_[leaves + i] = entries_[i].when.to;
  for (std::size_t i = leaves - 1; i > 0; --i) latest_end_[i] = std::max(latest_end_[2 * i], latest_end_[2 * i + 1]);
}

std::vector<int> IntervalIndex::during(Seconds first, Seconds last) const {
  std::vector<int> ids;
  if (!entries_.empty()) collect(1, 0, latest_end_.size() / 2, first, last, ids);
  return ids;
}

void IntervalIndex::collect(std::size_t branch, std::size_t from, std::size_t to, Seconds first, Seconds last,
                            std::vector<int>& ids) const {
  if (latest_end_[branch] <= first || entries_[from].when.from > last) return;
  if (to - from == 1) {
    ids.push_back(entries_[from].id);
    return;
  }
  const std::size_t middle = (from + to) / 2;
  collect(2 * branch, from, middle, first, last, ids);
  collect(2 * branch + 1, middle, to, first, last, ids);
}

}  // namespace twinrack
