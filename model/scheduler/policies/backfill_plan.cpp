#include "model/scheduler/policies/backfill_plan.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace twinrack {

BackfillPlan::BackfillPlan(Controller& controller, Forecast& forecast, bool exhaustive)
    : controller_(controller),
      forecast_(forecast),
      settings_(controller.cluster.slurm.scheduler),
      exhaustive_(exhaustive),
      no_nodes_(controller.cluster.nodes.size()) {}

void BackfillPlan::clear() {
  promised_.clear();
  promised_.append(rounded_down(controller_.now), {no_nodes_});
  forget_failures();
}

Seconds BackfillPlan::rounded_down(Seconds moment) const {
  const Seconds offset = controller_.past_the_minute;
  return settings_.bf_resolution * std::floor((moment + offset) / settings_.bf_resolution) - offset;
}

Seconds BackfillPlan::duration_of(const Entry& entry) const {
  const Seconds time_min = controller_.jobs[entry.job].time_min;
  return time_min.value > 0 ? std::min(time_min, entry.duration) : entry.duration;
}

Seconds BackfillPlan::find_open_nodes(const Entry& entry, Seconds from, Seconds duration) {
  const NodeSet& usable = controller_.usable_nodes(entry, {from, from + duration}, usable_);
  nodes_ = usable;
  Seconds later = never;
  std::size_t step = promised_.index_at(from);
  for (; step < promised_.size() && promised_[step].from <= from + duration; ++step) {
    nodes_ -= promised_[step].value.nodes;
    if (later == never && step + 1 < promised_.size() &&
        usable.has_node_outside(promised_[step + 1].value.nodes, nodes_)) {
      later = promised_[step + 1].from;
    }
  }
  // Slurm also looks one step past the job's end.
  if (later == never && step + 1 < promised_.size()) {
    (planned_ = nodes_) -= promised_[step].value.nodes;
    if (usable.has_node_outside(promised_[step + 1].value.nodes, planned_)) later = promised_[step + 1].from;
  }
  if (&usable == &usable_ && usable != entry.shape->nodes) {
    later = std::min(later, controller_.availability.next_change(from));
    // A node kept for one user opens when their jobs end.
    if (entry.shape->exclusive_user || controller_.exclusive_users_running > 0) {
      const auto next =
          std::ranges::find_if(controller_.running, [&](const Running& job) { return job.expected_end > from; });
      if (next != controller_.running.end()) later = std::min(later, next->expected_end);
    }
  }
  return later;
}

Seconds BackfillPlan::skip_full_steps(const Entry& entry, Seconds from, Seconds duration) {
  const NodeSet& usable = controller_.usable_nodes(entry, {from, from + duration}, usable_);
  const auto is_full = [&](std::size_t step) {
    const Seconds end = step + 1 < promised_.size() ? promised_[step + 1].from : never;
    return forecast_.free_cores_at(end) - promised_[step].value.cores < entry.shape->least_cores;
  };
  for (std::size_t first = promised_.index_at(from); from <= controller_.now + settings_.bf_window;) {
    std::size_t next = std::min(promised_.index_at(from + duration) + 1, promised_.size() - 1);
    while (next > first && !is_full(next - 1)) --next;
    // Slurm tries only where promised nodes come free.
    while (next > first && !usable.has_node_in_but_not(promised_[next - 1].value.nodes, promised_[next].value.nodes))
      --next;
    if (next == first) break;
    from = promised_[first = next].from;
  }
  return from;
}

BackfillPlan::Shortfalls& BackfillPlan::shortfalls_of(const Entry& entry, Seconds duration, bool preempts) {
  const std::pair preemptor = preempts ? std::pair(entry.shape->partition, entry.owner->member.qos) : std::pair(-1, -1);
  for (Search& search : std::span(searches_).first(searches_in_use_)) {
    if (search.duration == duration && search.preemptor == preemptor && *search.nodes == entry.shape->nodes)
      return search.shortfalls;
  }
  if (searches_in_use_ == searches_.size()) searches_.emplace_back();
  Search& search = searches_[searches_in_use_++];
  search.nodes = &entry.shape->nodes;
  search.duration = duration;
  search.preemptor = preemptor;
  search.shortfalls.clear();
  return search.shortfalls;
}

/// Within a cycle promises only grow, so a try that lies within one that found too few cores finds no more.
Seconds BackfillPlan::skip_known_shortfalls(const Entry& entry, const Shortfalls& shortfalls, Seconds from,
                                            Seconds duration) {
  if (shortfalls.empty()) return from;
  const NodeSet& usable = controller_.usable_nodes(entry, {from, from + duration}, usable_);
  for (std::size_t step = promised_.index_at(from); from <= controller_.now + settings_.bf_window;
       from = promised_[step].from) {
    const auto after = shortfalls.upper_bound(from);
    if (after == shortfalls.begin() || std::prev(after)->second.cores >= entry.shape->least_cores) break;
    const Seconds until = std::prev(after)->second.until;
    do {
      if (++step == promised_.size() || promised_[step].from > until || promised_[step - 1].from > from + duration)
        return from;
    } while (!usable.has_node_in_but_not(promised_[step - 1].value.nodes, promised_[step].value.nodes));
  }
  return from;
}

void BackfillPlan::promise(Interval during, bool counts_cores) {
  planned_ = no_nodes_;
  std::int64_t cores = 0;
  for (const Share& share : placement_) {
    planned_.insert(share.first_node, end_node(share));
    if (counts_cores) cores += std::int64_t{share.cores} * share.node_count;
  }
  promised_.update(during.from, during.to, [&](Promised& promised, Seconds, Seconds) {
    promised.nodes |= planned_;
    promised.cores += cores;
  });
}

bool BackfillPlan::is_promised(const Placement& placement, Interval during) const {
  for (std::size_t step = promised_.index_at(during.from); step < promised_.size() && promised_[step].from < during.to;
       ++step) {
    for (const Share& share : placement) {
      if (promised_[step].value.nodes.any_in(share.first_node, end_node(share))) return true;
    }
  }
  return false;
}

BackfillPlan::Outcome BackfillPlan::plan(const Entry& entry) {
  const Seconds now = controller_.now;
  const Seconds duration = duration_of(entry);
  const Seconds old_enough = entry.accruing_since + settings_.bf_min_age_reserve;
  if (now < old_enough) controller_.recheck_by(old_enough);
  const bool now_only = now < old_enough || entry.priority < settings_.bf_min_prio_reserve ||
                        controller_.directory.qos()[entry.owner->member.qos].no_reserve;

  if (const std::size_t beyond = promised_.index_at(now + duration) + 1; beyond < promised_.size()) {
    controller_.recheck_by(promised_[beyond].from - duration);
  }
  const bool preempts = may_preempt(controller_, entry);
  const bool may_skip = !exhaustive_ && !now_only && entry.reservation < 0 &&
                        controller_.availability.next_change(now) == never && !entry.shape->exclusive_user &&
                        controller_.exclusive_users_running == 0;
  Shortfalls* const shortfalls = may_skip ? &shortfalls_of(entry, duration, preempts) : nullptr;

  Seconds from = now;
  while (from <= now + settings_.bf_window) {
    if (may_skip) {
      const Seconds hopeless_until =
          skip_known_shortfalls(entry, *shortfalls, preempts ? from : skip_full_steps(entry, from, duration), duration);
      if (std::exchange(from, hopeless_until) != hopeless_until) continue;
    }
    const Seconds later = find_open_nodes(entry, from, duration);
    Seconds start = std::max(from, forecast_.earliest(entry, nodes_, now_only ? now : later, placement_));
    if (may_skip && start == never) (*shortfalls)[from] = {later, forecast_.most_cores_seen()};
    if (start == now) {
      // Slurm 22.05 leaves a job with --time-min at that minimum, although its manual says that the limit grows.
      Entry started = entry;
      if (duration < entry.duration) started.time_limit = duration;
      Placement placement;
      const StartResult result = try_start(controller_, started, nodes_, StartedBy::Backfill, placement);
      forecast_.reset();
      if (result.left_queue) return Outcome::Started;
      if (result.limit != nullptr) return Outcome::Skipped;
      start = now + Seconds{1};
      controller_.recheck_by(now);
    }
    if (now_only) return Outcome::Skipped;
    if (start > later || start > now + settings_.bf_window) {
      from = std::min(start, later);
      continue;
    }
    const Interval during{rounded_down(start), rounded_down(start + std::max(duration, settings_.bf_resolution))};
    if (start > from && is_promised(placement_, during)) {
      from = start;
      continue;
    }
    promise(during, !preempts);
    planned_start_ = start;
    return Outcome::Planned;
  }
  controller_.recheck_by(from - settings_.bf_window);
  return Outcome::Skipped;
}

bool BackfillPlan::might_start(const Entry& entry) {
  const Books& books = forecast_.within_reach(entry);
  if (books.free_cores() < entry.shape->least_cores) return false;
  const Seconds recheck_at = controller_.recheck_at;
  find_open_nodes(entry, controller_.now, duration_of(entry));
  controller_.recheck_at = recheck_at;
  return controller_.selector.adds_up(*entry.shape, books, nodes_) &&
         entry.owner->limits.blocking(entry.shape->least, duration_of(entry)) == nullptr;
}

}  // namespace twinrack
