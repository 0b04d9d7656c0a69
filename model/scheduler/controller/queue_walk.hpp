#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "model/scheduler/controller/queue.hpp"

namespace twinrack {

/// Goes down the queue in order, merging its lines. Meanwhile only the present entry may be erased, and none inserted.
class QueueWalk {
public:
  explicit QueueWalk(const Queue& queue) : queue_(queue) { choose(); }

  explicit operator bool() const { return present_ != nullptr; }
  const Entry& operator*() const { return *present_; }
  const Entry* operator->() const { return present_; }

  void next() { pass(0); }
  /// Goes on once the present entry has been erased.
  void next_after_erasing() {
    if (is_on_head()) return choose();
    --cursor_.next_follower;
    pass(0);
  }
  /// Each passes the present entry and more, and tells how many that was.
  int skip_line() { return pass(behind()); }
  int skip_siblings_in_line() { return pass(siblings_behind()); }
  int skip_siblings() {
    if (present_->has_no_siblings) return pass(0);
    int count = 0;
    for (const Entry first = *present_; present_ != nullptr && are_siblings(first, *present_);)
      count += skip_siblings_in_line();
    return count;
  }

  /// Calls `visit(entry)` for the later jobs of the present line, until it gives false.
  template <class Visit>
  void for_each_behind(Visit visit) const {
    Entry entry = *present_;
    for (std::size_t place = 0, count = behind(); place < count; ++place) {
      queue_.turn_into(entry, follower(place));
      if (!visit(entry)) return;
    }
  }

private:
  /// A job that does not head its line.
  struct Cursor {
    Entry entry;
    std::size_t next_follower = 0;
  };
  static constexpr auto is_later = [](const Cursor& a, const Cursor& b) { return comes_before(b.entry, a.entry); };

  bool is_on_head() const { return present_ != &cursor_.entry; }
  std::size_t next_follower() const { return is_on_head() ? 0 : cursor_.next_follower; }
  std::size_t behind() const {
    return present_->line < 0 ? 0 : queue_.lines_[present_->line].followers.size() - next_follower();
  }
  const Queue::Follower& follower(std::size_t place) const {
    return queue_.lines_[present_->line].followers[next_follower() + place];
  }

  std::size_t siblings_behind() const {
    if (present_->has_no_siblings || behind() == 0) return 0;
    const auto& followers = queue_.lines_[present_->line].followers;
    const auto first = followers.begin() + static_cast<std::ptrdiff_t>(next_follower());
    const auto is_sibling = [&](const Queue::Follower& follower) {
      if (follower.first_sibling != present_->first_sibling) return false;
      Entry entry = *present_;
      queue_.turn_into(entry, follower);
      return are_siblings(*present_, entry);
    };
    return is_sibling(followers.back()) ? behind() : std::partition_point(first, followers.end(), is_sibling) - first;
  }

  int pass(std::size_t followers) {
    if (is_on_head()) ++head_;
    if (followers == behind()) {
      choose();
    } else {
      const Queue::Follower& next = follower(followers);
      if (is_on_head()) cursor_ = {*present_};
      cursor_.next_follower += followers + 1;
      queue_.turn_into(cursor_.entry, next);
      const std::span<const Entry> heads = queue_.heads();
      present_ = &cursor_.entry;
      if ((head_ < heads.size() && comes_before(heads[head_], cursor_.entry)) ||
          (!waiting_.empty() && is_later(cursor_, waiting_.front()))) {
        waiting_.push_back(cursor_);
        std::ranges::push_heap(waiting_, is_later);
        choose();
      }
    }
    return static_cast<int>(followers + 1);
  }

  void choose() {
    const std::span<const Entry> heads = queue_.heads();
    present_ = head_ < heads.size() ? &heads[head_] : nullptr;
    if (waiting_.empty() || (present_ != nullptr && comes_before(*present_, waiting_.front().entry))) return;
    std::ranges::pop_heap(waiting_, is_later);
    cursor_ = waiting_.back();
    waiting_.pop_back();
    present_ = &cursor_.entry;
  }

  const Queue& queue_;
  const Entry* present_ = nullptr;
  std::size_t head_ = 0;  ///< The first that has not been passed.
  Cursor cursor_;
  std::vector<Cursor> waiting_;  ///< A heap with one job of each line whose head has been passed.
};

}  // namespace twinrack
