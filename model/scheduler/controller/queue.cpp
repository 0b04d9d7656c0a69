#include "model/scheduler/controller/queue.hpp"

namespace twinrack {
namespace {

bool siblings_before(const Entry& a, const Entry& b) {
  if (a.precedence != b.precedence) return a.precedence > b.precedence;
  if (a.priority != b.priority) return a.priority > b.priority;
  if (a.submit != b.submit) return a.submit < b.submit;
  if (a.first_sibling != b.first_sibling) return a.first_sibling < b.first_sibling;
  return a.choice != b.choice ? a.choice < b.choice : a.has_no_siblings < b.has_no_siblings;
}

constexpr auto comes_before = [](const Entry& a, const Entry& b) {
  return siblings_before(a, b) || (a.job < b.job && !siblings_before(b, a));
};

}  // namespace

void Queue::insert(const Entry& entry) {
  if (entry.lane >= std::ssize(lane_sizes_)) lane_sizes_.resize(entry.lane + 1);
  ++lane_sizes_[entry.lane];
  const bool is_last = empty() || comes_before(entries_.back(), entry);
  entries_.insert(is_last ? entries_.end() : std::lower_bound(begin(), entries_.end(), entry, comes_before), entry);
}

void Queue::erase(const Entry& entry) {
  --lane_sizes_[entry.lane];
  const auto found = std::lower_bound(begin(), entries_.end(), entry, comes_before);
  if (entries_.end() - found <= found - begin() + 1) {
    entries_.erase(found);
    return;
  }
  std::move_backward(begin(), found, found + 1);
  if (++head_ > size()) {
    entries_.erase(entries_.begin(), begin());
    head_ = 0;
  }
}

std::size_t Queue::past_siblings(std::size_t index) const {
  const std::span<const Entry> all = entries();
  if (index + 1 == all.size() || all[index + 1].first_sibling != all[index].first_sibling || all[index].has_no_siblings)
    return index + 1;
  return static_cast<std::size_t>(std::ranges::upper_bound(all, all[index], siblings_before) - all.begin());
}

bool Queue::restore_order() {
  if (std::is_sorted(begin(), entries_.end(), comes_before)) return false;
  std::sort(begin(), entries_.end(), comes_before);
  return true;
}

}  // namespace twinrack
