#include "model/scheduler/policies/backfill_plan.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace twinrack {

BackfillPlan::BackfillPlan(Controller& controller, int node_count, bool exhaustive)
    : controller_(controller),
      settings_(controller.cluster.slurm.scheduler),
      node_count_(node_count),
      exhaustive_(exhaustive),
      promised_(controller.cluster.nodes.size()) {}

void BackfillPlan::clear() {
  promised_.clear(rounded_down(controller_.now));
  forget_failures();
}

Seconds BackfillPlan::rounded_down(Seconds moment) const {
  const Seconds offset = controller_.past_the_minute;
  return settings_.bf_resolution * std::floor((moment + offset) / settings_.bf_resolution) - offset;
}

void BackfillPlan::find_open_nodes(const Entry& entry, const NodeSet& usable, Seconds from) {
  std::size_t step = promised_.index_at(from);
  (nodes_ = usable) -= promised_.nodes(step);
  while (promised_.from(++step) <= from + entry.least_duration) {
    if (promised_.takes_more(step)) nodes_ -= promised_.nodes(step);
  }
}

Seconds BackfillPlan::next_try(const Entry& entry, const NodeSet& usable, Seconds from) const {
  // Slurm also looks one step past the job's end.
  std::size_t step = promised_.index_at(from) + 1;
  const auto is_in_sight = [&] {
    return step < promised_.size() && (step < 2 || promised_.from(step - 2) <= from + entry.least_duration);
  };
  while (is_in_sight() && !promised_.frees_any(step, usable)) ++step;
  Seconds later = is_in_sight() ? promised_.from(step) : never;
  if (&usable == &usable_ && usable != entry.shape->nodes) {
    later = std::min(later, controller_.availability.next_change(from));
    // A node kept for one user opens when their jobs end.
    if (controller_.owners_matter(entry)) {
      const auto next =
          std::ranges::find_if(controller_.running, [&](const Running& job) { return job.expected_end > from; });
      if (next != controller_.running.end()) later = std::min(later, next->expected_end);
    }
  }
  return later;
}

Seconds BackfillPlan::skip_full_steps(const Entry& entry, const NodeSet& usable, Seconds from) const {
  const auto has_room = [&](std::size_t step) {
    return promised_.most_cores(step) >= entry.shape->least_cores &&
           node_count_ - promised_.node_count(step) >= entry.shape->least_nodes;
  };
  for (std::size_t first = promised_.index_at(from); from <= controller_.now + settings_.bf_window;) {
    std::size_t next = std::min(promised_.index_at(from + entry.least_duration) + 1, promised_.size() - 1);
    while (next > first && has_room(next - 1)) --next;
    // Slurm tries only where promised nodes come free.
    while (next > first && !promised_.frees_any(next, usable)) --next;
    if (next == first) break;
    from = promised_.from(first = next);
  }
  return from;
}

bool BackfillPlan::is_beyond_window(const Entry& entry) const {
  const Shape& shape = *entry.shape;
  return std::ranges::any_of(beyond_window_, [&](const BeyondWindow& lesser) {
    // Rounding can take a little off either end of a promise.
    return lesser.duration + settings_.bf_resolution * 2 <= entry.least_duration &&
           lesser.shape->least_cores <= shape.least_cores && lesser.shape->least_nodes <= shape.least_nodes &&
           lesser.shape->least_room == shape.least_room && lesser.shape->nodes == shape.nodes;
  });
}

BackfillPlan::Shortfalls& BackfillPlan::shortfalls_of(const Entry& entry, Seconds duration, bool preempts) {
  const std::pair preemptor = preempts ? std::pair(entry.shape->partition, entry.owner->member.qos) : std::pair(-1, -1);
  Search* const known = searches_.find([&](const Search& search) {
    return search.duration == duration && search.least_room == entry.shape->least_room &&
           search.preemptor == preemptor && *search.nodes == entry.shape->nodes;
  });
  if (known != nullptr) return known->shortfalls;
  Search& search = searches_.add();
  search.least_room = entry.shape->least_room;
  search.nodes = &entry.shape->nodes;
  search.duration = duration;
  search.preemptor = preemptor;
  search.shortfalls.clear();
  return search.shortfalls;
}

/// Within a cycle promises only grow, so a try that lies within one that found too few cores finds no more.
Seconds BackfillPlan::skip_known_shortfalls(const Entry& entry, const NodeSet& usable, const Shortfalls& shortfalls,
                                            Seconds from) const {
  auto after = shortfalls.begin();
  for (std::size_t step = promised_.index_at(from); from <= controller_.now + settings_.bf_window;
       from = promised_.from(step)) {
    while (after != shortfalls.end() && after->first <= from) ++after;
    if (after == shortfalls.begin() || std::prev(after)->second.cores >= entry.shape->least_cores) break;
    const Seconds until = std::prev(after)->second.until;
    do {
      if (++step == promised_.size() || promised_.from(step) > until ||
          promised_.from(step - 1) > from + entry.least_duration)
        return from;
    } while (!promised_.frees_any(step, usable));
  }
  return from;
}

void BackfillPlan::promise(Interval during, bool preempts, Forecast& forecast) {
  std::int64_t cores = 0;
  for (const Share& share : placement_) cores += std::int64_t{share.cores} * share.node_count;
  promised_.add(placement_, during, preempts ? 0 : cores,
                {forecast.free_cores_at(during.from), forecast.free_cores_at(during.to)});
}

StartResult BackfillPlan::start_on_open_nodes(const Entry& entry) {
  // Slurm 22.05 leaves a job with --time-min at that minimum, although its manual says that the limit grows.
  Entry started = entry;
  if (entry.least_duration < entry.duration) started.time_limit = entry.least_duration;
  Placement placement;
  return try_start(controller_, started, nodes_, StartedBy::Backfill, placement);
}

bool BackfillPlan::start_without_preempting(const Entry& entry) {
  // Under MaxCPUsPerNode the start can find less room than the books show, and then preempt.
  if (entry.shape->node_max_cpus != no_limit && may_preempt(controller_, entry)) return false;
  find_open_nodes(entry, usable_nodes(entry, controller_.now), controller_.now);
  return controller_.selector.select(*entry.shape, controller_.books, nodes_, placement_) &&
         start_on_open_nodes(entry).left_queue;
}

BackfillPlan::Outcome BackfillPlan::plan(const Entry& entry, Forecast& forecast) {
  const Seconds now = controller_.now;
  const Seconds duration = entry.least_duration;
  const Seconds old_enough = entry.accruing_since + settings_.bf_min_age_reserve;
  if (now < old_enough) controller_.recheck_by(old_enough);
  const bool now_only = now < old_enough || entry.priority < settings_.bf_min_prio_reserve ||
                        controller_.directory.qos()[entry.owner->member.qos].no_reserve;

  controller_.recheck_by(promised_.from(promised_.index_at(now + duration) + 1) - duration);
  const bool preempts = forecast.preempts(entry);
  const bool may_skip = !exhaustive_ && !now_only && entry.reservation < 0 &&
                        controller_.availability.next_change(now) == never && !controller_.owners_matter(entry);
  if (may_skip && !preempts && is_beyond_window(entry)) return Outcome::Skipped;
  bool always_short = may_skip && !preempts;
  Shortfalls* const shortfalls = may_skip ? &shortfalls_of(entry, duration, preempts) : nullptr;

  Seconds from = now;
  while (from <= now + settings_.bf_window) {
    const NodeSet& usable = usable_nodes(entry, from);
    if (may_skip) {
      const Seconds hopeless_until =
          skip_known_shortfalls(entry, usable, *shortfalls, preempts ? from : skip_full_steps(entry, usable, from));
      if (std::exchange(from, hopeless_until) != hopeless_until) continue;
    }
    find_open_nodes(entry, usable, from);
    const Seconds later = next_try(entry, usable, from);
    Seconds start = std::max(from, forecast.earliest(entry, nodes_, now_only ? now : later, placement_));
    if (may_skip && start == never) (*shortfalls)[from] = {later, forecast.most_cores_seen()};
    always_short &= start == never && forecast.most_cores_seen() < entry.shape->least_cores;
    if (start == now) {
      const StartResult result = start_on_open_nodes(entry);
      if (controller_.changed) forecast.reset(mark_starts(controller_));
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
    if (start > from && promised_.holds_any(placement_, during)) {
      from = start;
      continue;
    }
    promise(during, preempts, forecast);
    planned_start_ = start;
    return Outcome::Planned;
  }
  if (always_short && from != never) beyond_window_.push_back({entry.shape, duration});
  controller_.recheck_by(from - settings_.bf_window);
  return Outcome::Skipped;
}

bool BackfillPlan::might_start(const Entry& entry, const Books& within_reach) {
  if (within_reach.free_cores() < entry.shape->least_cores) return false;
  const Seconds recheck_at = controller_.recheck_at;
  find_open_nodes(entry, usable_nodes(entry, controller_.now), controller_.now);
  controller_.recheck_at = recheck_at;
  Selector& selector = controller_.selector;
  return selector.adds_up_in_a_tree(*entry.shape, within_reach, nodes_) &&
         selector.adds_up(*entry.shape, within_reach, nodes_);
}

}  // namespace twinrack
