#include "model/scheduler/policies/backfill.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <boost/pending/disjoint_sets.hpp>

namespace twinrack {
namespace {

/// For each partition, a number from 0 that it has in common with those that it shares nodes with.
std::vector<std::size_t> find_regions(const Cluster& cluster) {
  const std::size_t count = cluster.partitions.size();
  boost::disjoint_sets_with_storage<> joined(count);
  std::vector<std::size_t> first_holder(count == 1 ? 0 : cluster.nodes.size(), count);
  for (std::size_t partition = 0; count > 1 && partition < count; ++partition) {
    for (const NodeId node : cluster.partitions[partition].nodes) {
      joined.union_set(partition, first_holder[node] = std::min(first_holder[node], partition));
    }
  }
  std::map<std::size_t, std::size_t> numbers;
  std::vector<std::size_t> regions(count);
  for (std::size_t partition = 0; partition < count; ++partition) {
    regions[partition] = numbers.try_emplace(joined.find_set(partition), numbers.size()).first->second;
  }
  return regions;
}

bool is_limited(const Entry& entry) {
  const LimitSet& limits = entry.owner->limits;
  return !limits.empty() && limits.blocking(entry.shape->least, entry.least_duration) != nullptr;
}

}  // namespace

Backfill::Backfill(Controller& controller, bool exhaustive)
    : controller_(controller),
      settings_(controller.cluster.slurm.scheduler),
      exhaustive_(exhaustive),
      forecasts_{Forecast(controller), Forecast(controller)},
      region_by_partition_(find_regions(controller.cluster)),
      caps_(settings_),
      guard_(controller.cluster.nodes.size()) {
  std::vector<NodeSet> nodes(std::ranges::max(region_by_partition_) + 1, NodeSet(controller.cluster.nodes.size()));
  for (int partition = 0; partition < std::ssize(region_by_partition_); ++partition)
    nodes[region_by_partition_[partition]] |= controller.selector.nodes_of(partition);
  regions_.reserve(nodes.size());
  for (const NodeSet& region : nodes) regions_.push_back({BackfillPlan(controller, region.count(), exhaustive)});
}

Forecast& Backfill::forecast_at(StartMark mark) {
  auto& [one, other] = forecasts_;
  if (one.mark() == mark) return one;
  if (other.mark() == mark) return other;
  // The present's forecast takes the place of the later one, so that the jobs which were put off keep theirs.
  Forecast& replaced = (one.mark() < other.mark()) == (mark == mark_starts(controller_)) ? other : one;
  replaced.reset(mark);
  return replaced;
}

void Backfill::begin() {
  for (Forecast& forecast : forecasts_) forecast.reset(mark_starts(controller_));
  for (Region& region : regions_) {
    region.plan.clear();
    region.put_off.clear();
    region.caught_up = 0;
    region.has_tried_start = false;
  }
  caps_.clear();
  hopeless_.resize(controller_.routes.shape_count());
  ++era_;
  hopeless_heads_ = 0;
  has_planned_ = has_put_off_exclusive_user_ = false;
  started_ = siblings_tested_ = 0;
  is_hopeless_ = !any_might_start();
}

bool Backfill::run(std::vector<Promise>* promises) {
  promises_ = promises;
  begin();
  for (QueueWalk walk(controller_.queue); walk && !is_hopeless_ && started_ < settings_.bf_max_job_start &&
                                          caps_.overall() != BackfillCaps::Reached::Yes;) {
    visit(walk);
  }
  if (has_planned_) {
    for (const Region& region : regions_) controller_.recheck_by(region.plan.first_change());
    if (!controller_.running.empty()) controller_.recheck_by(controller_.running.begin()->expected_end - Seconds{1});
  }
  return started_ > 0;
}

bool Backfill::is_unmoved_by(std::span<const Entry> arrived) {
  if (exhaustive_ || caps_.has_own()) return false;
  hopeless_.resize(controller_.routes.shape_count());
  const auto comes_after = [&](const Entry& entry, Entry other) {
    other.priority = controller_.priority_of(other);
    return comes_before(other, entry);
  };
  return std::ranges::all_of(arrived, [&](const Entry& entry) {
    if (caps_.overall() == BackfillCaps::Reached::Yes && comes_after(entry, previous_)) return true;
    const Region& region = region_of(entry);
    return (region.caught_up == 0 || comes_after(entry, region.put_off[region.caught_up - 1].entry)) &&
           !region.has_tried_start && !might_start(entry);
  });
}

void Backfill::visit(QueueWalk& walk) {
  using Reached = BackfillCaps::Reached;
  if (!controller_.is_live(*walk)) return walk.next();
  Region& region = region_of(*walk);
  if (siblings_tested_ > 0 && !are_siblings(previous_, *walk)) siblings_tested_ = 0;
  const bool follows_put_off = siblings_tested_ > 0 && region.is_behind();
  if (siblings_tested_ > 0 && (siblings_tested_ >= settings_.bf_max_job_array_resv ||
                               (!follows_put_off && region.last_outcome == Outcome::Skipped))) {
    walk.skip_siblings();
    return;
  }
  if (is_limited(*walk)) {
    // Within a cycle only a preemption lifts a limit.
    controller_.cluster.slurm.preempt_type == PreemptType::None ? walk.skip_line() : walk.skip_siblings();
    return;
  }
  if (const Reached own = caps_.own(*walk); own != Reached::No) {
    if (own == Reached::Yes) {
      walk.skip_line();
    } else {
      catch_up();
    }
    return;
  }

  const Entry& entry = previous_ = *walk;
  if (follows_put_off || !might_start(entry) || !clear_the_way(entry)) {
    caps_.add(entry, follows_put_off ? 0 : 1, follows_put_off ? 1 : 0);
    region.put_off.push_back({entry, mark_starts(controller_), follows_put_off});
    has_put_off_exclusive_user_ |= entry.shape->exclusive_user;
    ++siblings_tested_;
    return walk.next();
  }
  settle_count();
  if (caps_.overall() == Reached::Yes) return;
  caps_.add(entry, 1, 0);
  const Outcome outcome = start_or_plan(entry);
  // Preemption can free more than the job takes.
  if (controller_.changed) {
    region.plan.forget_failures();
    ++era_;
    hopeless_heads_ = 0;
  }
  if (outcome == Outcome::Started) {
    ++started_;
    walk.next_after_erasing();
  } else {
    region.last_outcome = outcome;
    ++siblings_tested_;
    walk.next();
  }
  is_hopeless_ = !any_might_start();
}

bool Backfill::might_start(const Entry& entry) {
  if (exhaustive_) return true;
  const int qos = entry.owner->member.qos;
  Hopeless& known = hopeless_[entry.shape->number];
  const bool is_typical = entry.reservation < 0 && !controller_.owners_matter(entry);
  if (is_typical && known.era == era_ && known.qos == qos && known.from_duration <= entry.least_duration) return false;

  BackfillPlan& plan = region_of(entry).plan;
  const Books& books = may_preempt(controller_, entry) ? present().within_reach(entry) : controller_.books;
  if (plan.might_start(entry, books)) return true;
  const bool needs_more = books.free_cores() < entry.shape->least_cores ||
                          (plan.first_change() == never && !controller_.availability.restricts());
  if (is_typical) known = {era_, qos, needs_more ? Seconds{} : entry.least_duration};
  return false;
}

bool Backfill::any_might_start() {
  const std::span<const Entry> heads = controller_.queue.heads();
  for (; hopeless_heads_ < heads.size(); ++hopeless_heads_) {
    // To look further would cost more than to go as far as the cycle can.
    if (std::cmp_greater_equal(hopeless_heads_, settings_.bf_max_job_test)) return true;
    if (might_start(heads[hopeless_heads_]) && (exhaustive_ || !is_limited(heads[hopeless_heads_]))) return true;
  }
  return false;
}

bool Backfill::could_be_in_the_way(const Entry& earlier, const Region& region) {
  if (!guard_.is_threatened_by(*earlier.shape, controller_.now + earlier.least_duration - settings_.bf_resolution))
    return false;
  // The oldest forecast has the most free.
  return forecast_at(region.put_off[region.caught_up].mark).free_cores_at(guard_.until()) >=
             earlier.shape->least_cores ||
         present().preempts(earlier);
}

bool Backfill::clear_the_way(const Entry& entry) {
  Region& region = region_of(entry);
  // The selector's last offers are those that made the entry hopeful.
  const auto guard = [&] {
    guard_.guard(controller_.selector.last_offers(), region.plan.out_of_the_way(entry), region.plan.promised());
  };
  if (region.is_behind()) guard();
  // A job's promise depends on all before it.
  for (std::size_t end = region.put_off.size(); region.caught_up < end;) {
    if (!could_be_in_the_way(region.put_off[end - 1].entry, region)) {
      --end;
      continue;
    }
    plan_next(region);
    if (region.last_outcome != Outcome::Planned || !guard_.is_touched_by(region.plan.planned_shares())) continue;
    if (!might_start(entry)) {
      is_hopeless_ = !any_might_start();
      return false;
    }
    guard();
  }
  return true;
}

void Backfill::settle_count() {
  const auto is_open = [&] { return caps_.overall() == BackfillCaps::Reached::Maybe; };
  for (auto region = regions_.begin(); region != regions_.end() && is_open(); ++region) {
    const std::vector<PutOff>& jobs = region->put_off;
    const auto past_last_maybe =
        jobs.rend() - std::ranges::find(jobs.rbegin(), jobs.rend(), true, &PutOff::follows_sibling);
    while (is_open() && std::cmp_less(region->caught_up, past_last_maybe)) plan_next(*region);
  }
}

Backfill::Outcome Backfill::start_or_plan(const Entry& entry) {
  Region& region = region_of(entry);
  // A forecast can leave out later starts, but not what they did to other jobs or to who owns a node.
  if (has_put_off_exclusive_user_ || controller_.owners_matter(entry)) catch_up();
  if (!exhaustive_ && region.plan.start_without_preempting(entry)) return Outcome::Started;
  if (may_preempt(controller_, entry)) catch_up();
  while (region.is_behind()) plan_next(region);

  has_planned_ = region.has_tried_start = true;
  const Outcome outcome = region.plan.plan(entry, present());
  if (promises_ != nullptr && outcome == Outcome::Planned) {
    const Seconds start = region.plan.planned_start();
    const Placement& shares = region.plan.planned_shares();
    promises_->push_back(
        {controller_.status[entry.job].attempt, {start, start + entry.least_duration}, {shares.begin(), shares.end()}});
  }
  return outcome;
}

void Backfill::plan_next(Region& region) {
  const PutOff& next = region.put_off[region.caught_up++];
  const bool is_tested = !next.follows_sibling || region.last_outcome == Outcome::Planned;
  if (next.follows_sibling) caps_.add(next.entry, is_tested ? 1 : 0, -1);
  if (is_tested) region.last_outcome = region.plan.plan(next.entry, forecast_at(next.mark));
  has_planned_ = true;
}

void Backfill::catch_up() {
  for (Region& region : regions_) {
    while (region.is_behind()) plan_next(region);
  }
  has_put_off_exclusive_user_ = false;
  is_hopeless_ = !any_might_start();
}

}  // namespace twinrack
