#include "app/gui/timeline/lanes.hpp"

#include <algorithm>
#include <utility>

namespace twinrack::gui {
namespace {

struct Taken {
  int from = 0, to = 0;  ///< Cores.
  Seconds until;
};

/// Books `cores` in one node's row: in the first gap that is large enough, or else in several.
std::vector<Taken> take_cores(std::vector<Taken>& row, int all, int cores, Interval when) {
  std::erase_if(row, [&](const Taken& taken) { return taken.until <= when.from; });
  std::vector<Taken> gaps;
  int next = 0;
  for (const Taken& taken : row) {
    if (taken.from > next) gaps.push_back({next, taken.from, when.to});
    next = taken.to;
  }
  if (next < all) gaps.push_back({next, all, when.to});
  if (const auto whole = std::ranges::find_if(gaps, [&](const Taken& gap) { return gap.to - gap.from >= cores; });
      whole != gaps.end())
    gaps = {*whole};
  std::vector<Taken> parts;
  for (Taken gap : gaps) {
    if (cores == 0) break;
    gap.to = std::min(gap.to, gap.from + cores);
    cores -= gap.to - gap.from;
    parts.push_back(gap);
    row.insert(std::ranges::upper_bound(row, gap.from, {}, &Taken::from), gap);
  }
  // The rest were a suspended job's, which it lies on top of.
  if (cores > 0) parts.push_back({0, cores});
  return parts;
}

}  // namespace

Lanes::Lanes(SharedRun data) : run_(std::move(data)), extents_(run_->run().history.attempts.size()) {
  const Run& played = run_->run();
  std::vector<std::vector<Taken>> rows(played.cluster.nodes.size());
  for (const Playback::Event& start : run_->playback.starts({never * -1})) {
    const Attempt& job = played.history.attempts[start.attempt];
    const std::size_t first = pieces_.size();
    const auto add = [&](NodeId node, float top, float bottom) {
      Piece* const last = pieces_.size() > first ? &pieces_.back() : nullptr;
      if (last != nullptr && last->first_node + last->node_count == node && last->top == top &&
          last->bottom == bottom) {
        ++last->node_count;
      } else {
        pieces_.push_back({start.attempt, node, 1, top, bottom});
      }
    };
    for (const Share& share : played.history.shares_of(job)) {
      for (NodeId node = share.first_node; node < share.first_node + share.node_count; ++node) {
        const int all = played.cluster.group_of(node).cores;
        if (share.cores >= all) {
          add(node, 0, 1);
          continue;
        }
        for (const Taken& part : take_cores(rows[node], all, share.cores, {job.start, job.end}))
          add(node, static_cast<float>(part.from) / static_cast<float>(all),
              static_cast<float>(part.to) / static_cast<float>(all));
      }
    }
    extents_[start.attempt] = {static_cast<int>(first), static_cast<int>(pieces_.size() - first)};
  }
}

}  // namespace twinrack::gui
