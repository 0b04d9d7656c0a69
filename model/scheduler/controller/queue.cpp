#include "model/scheduler/controller/queue.hpp"

#include <algorithm>
#include <utility>

#include "model/scheduler/controller/queue_walk.hpp"

namespace twinrack {
namespace {

/// In a queue as short as this, a line would cost more than it saves.
constexpr std::size_t few_heads = 8;
constexpr auto in_queue_order = [](const Entry& a, const Entry& b) { return comes_before(a, b); };

}  // namespace

std::vector<Entry> Queue::entries() const {
  std::vector<Entry> all;
  all.reserve(size());
  for (QueueWalk walk(*this); walk; walk.next()) all.push_back(*walk);
  return all;
}

const HeadsByShape& Queue::heads_by_shape() {
  if (!by_shape_) {
    by_shape_.emplace();
    for (const Entry& head : heads()) by_shape_->insert(head);
  }
  return *by_shape_;
}

bool Queue::is_far_back(JobIndex job) const {
  const auto [first, end] = lines_by_follower_.equal_range(job);
  return first != end && std::all_of(first, end, [&](const auto& place) {
           const auto& followers = lines_[place.second].followers;
           if (followers.size() <= front_of_line) return false;
           const auto back = followers.begin() + front_of_line;
           return std::ranges::find(followers.begin(), back, job, &Follower::job) == back;
         });
}

void Queue::turn_into(Entry& entry, const Follower& follower) const {
  entry.job = follower.job;
  entry.first_sibling = follower.first_sibling;
  entry.submit = follower.submit;
  if (std::exchange(entry.accruing_since, follower.accruing_since) != follower.accruing_since)
    entry.priority = priority_of_(entry);
}

bool Queue::join_line(Entry& entry) {
  const Likeness likeness{entry.shape,
                          entry.owner,
                          entry.lane,
                          entry.precedence,
                          entry.fixed_priority,
                          entry.time_limit.value,
                          entry.duration.value,
                          entry.least_duration.value,
                          entry.has_no_siblings,
                          entry.priority_is_set};
  const Follower newcomer{entry.job, entry.first_sibling, entry.submit, entry.accruing_since};
  const auto [open, is_first] = open_lines_.try_emplace(likeness);
  if (!is_first) {
    Line& line = lines_[open->second];
    if (newcomer.accruing_since >= line.last.accruing_since &&
        std::pair(newcomer.submit.value, newcomer.job) > std::pair(line.last.submit.value, line.last.job)) {
      line.followers.push_back(line.last = newcomer);
      line.last_priority = entry.priority;
      lines_by_follower_.emplace(entry.job, open->second);
      return true;
    }
  }
  if (unused_lines_.empty()) {
    unused_lines_.push_back(static_cast<int>(lines_.size()));
    lines_.emplace_back();
  }
  entry.line = open->second = unused_lines_.back();
  unused_lines_.pop_back();
  lines_[entry.line].likeness = likeness;
  lines_[entry.line].last = newcomer;
  return false;
}

void Queue::insert(Entry entry) {
  if (entry.lane >= std::ssize(lane_sizes_)) lane_sizes_.resize(entry.lane + 1);
  ++lane_sizes_[entry.lane];
  entry.line = -1;
  if (forms_lines_ && (!entry.has_no_siblings || heads().size() >= few_heads) && join_line(entry)) return;
  if (by_shape_) by_shape_->insert(entry);
  const bool is_last = empty() || comes_before(heads_.back(), entry);
  heads_.insert(is_last ? heads_.end() : std::lower_bound(first_head(), heads_.end(), entry, in_queue_order), entry);
}

void Queue::erase_follower(JobIndex job, int line, std::size_t place) {
  auto& followers = lines_[line].followers;
  if (place < front_of_line && followers.size() > front_of_line) come_forward_.push_back(followers[front_of_line].job);
  followers.erase(followers.begin() + static_cast<std::ptrdiff_t>(place));
  auto found = lines_by_follower_.equal_range(job).first;
  while (found->second != line) ++found;
  lines_by_follower_.erase(found);
}

bool Queue::move_up(Entry& head) {
  if (by_shape_) by_shape_->erase(head);
  if (head.line < 0) return false;
  const Line& line = lines_[head.line];
  if (line.followers.empty()) {
    if (const auto open = open_lines_.find(line.likeness); open != open_lines_.end() && open->second == head.line)
      open_lines_.erase(open);
    unused_lines_.push_back(head.line);
    return false;
  }
  turn_into(head, line.followers.front());
  erase_follower(head.job, head.line, 0);
  if (by_shape_) by_shape_->insert(head);
  return true;
}

void Queue::erase(const Entry& entry) {
  --lane_sizes_[entry.lane];
  for (auto [place, end] = lines_by_follower_.equal_range(entry.job); place != end; ++place) {
    const Line& line = lines_[place->second];
    if (std::get<const Shape*>(line.likeness) != entry.shape) continue;
    return erase_follower(entry.job, place->second,
                          std::ranges::find(line.followers, entry.job, &Follower::job) - line.followers.begin());
  }

  const auto head = std::lower_bound(first_head(), heads_.end(), entry, in_queue_order);
  if (move_up(*head)) {
    if (head + 1 != heads_.end() && comes_before(head[1], *head))
      std::rotate(head, head + 1, std::lower_bound(head + 1, heads_.end(), *head, in_queue_order));
  } else if (heads_.end() - head <= head - first_head() + 1) {
    heads_.erase(head);
  } else {
    std::move_backward(first_head(), head, head + 1);
    if (++gone_ > heads().size()) {
      heads_.erase(heads_.begin(), first_head());
      gone_ = 0;
    }
  }
}

void Queue::erase_left(std::span<const JobIndex> jobs, const std::function<bool(JobIndex)>& has_left) {
  for (const JobIndex job : jobs) {
    while (has_left(job) && lines_by_follower_.contains(job)) {
      const int line = lines_by_follower_.find(job)->second;
      const auto& followers = lines_[line].followers;
      --lane_sizes_[std::get<2>(lines_[line].likeness)];
      erase_follower(job, line, std::ranges::find(followers, job, &Follower::job) - followers.begin());
    }
  }
  auto kept = first_head();
  bool moved = false;
  for (Entry& head : std::span(heads_).subspan(gone_)) {
    if (has_left(head.job)) {
      --lane_sizes_[head.lane];
      if (!move_up(head)) continue;
      moved = true;
    }
    *kept++ = head;
  }
  heads_.erase(kept, heads_.end());
  if (moved && !std::is_sorted(first_head(), heads_.end(), in_queue_order))
    std::sort(first_head(), heads_.end(), in_queue_order);
}

bool Queue::lines_interleave() const {
  const std::span<const Entry> all = heads();
  for (auto head = all.begin(); head != all.end(); ++head) {
    if (head->line < 0 || lines_[head->line].followers.empty()) continue;
    const Line& line = lines_[head->line];
    if (line.last.first_sibling == head->first_sibling && line.last.accruing_since == head->accruing_since) continue;
    for (auto other = head + 1;
         other != all.end() && other->priority >= line.last_priority && other->precedence == head->precedence;
         ++other) {
      if (other->owner != head->owner || other->fixed_priority != head->fixed_priority) return true;
    }
  }
  return false;
}

bool Queue::reprioritise() {
  const bool did_interleave = lines_interleave();
  for (Entry& head : std::span(heads_).subspan(gone_)) {
    head.priority = priority_of_(head);
    if (head.line < 0 || lines_[head.line].followers.empty()) continue;
    Entry last = head;
    turn_into(last, lines_[head.line].last);
    lines_[head.line].last_priority = last.priority;
  }
  if (std::is_sorted(first_head(), heads_.end(), in_queue_order)) return did_interleave || lines_interleave();
  std::sort(first_head(), heads_.end(), in_queue_order);
  return true;
}

}  // namespace twinrack
