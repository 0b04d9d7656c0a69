#include "model/scheduler/policies/backfill.hpp"

#include <algorithm>
#include <array>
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

}  // namespace

Backfill::Backfill(Controller& controller, bool exhaustive)
    : controller_(controller),
      settings_(controller.cluster.slurm.scheduler),
      exhaustive_(exhaustive),
      forecast_(controller),
      region_by_partition_(find_regions(controller.cluster)),
      regions_(std::ranges::max(region_by_partition_) + 1, {BackfillPlan(controller, forecast_, exhaustive)}) {}

bool Backfill::within_caps(const Entry& entry) {
  const std::size_t user = entry.owner->user.hash();
  const int partition = entry.shape->partition;
  const std::array<std::pair<int, std::tuple<int, std::size_t, int>>, 4> caps{{
      {settings_.bf_max_job_user_part, {0, user, partition}},
      {settings_.bf_max_job_part, {1, 0, partition}},
      {settings_.bf_max_job_assoc, {2, user, entry.owner->member.association}},
      {settings_.bf_max_job_user, {3, user, 0}},
  }};
  if (std::ranges::any_of(
          caps, [&](const auto& cap) { return cap.first != no_limit && tested_by_[cap.second] >= cap.first; }))
    return false;
  for (const auto& [cap, key] : caps) {
    if (cap != no_limit) ++tested_by_[key];
  }
  return true;
}

bool Backfill::find_hopeful() {
  const Queue& queue = controller_.queue;
  for (Region& region : regions_) {
    region.plan.clear();
    region.hopeful.clear();
  }
  std::size_t most_tested = 0;
  std::size_t up_to_last_hope = 0;
  const bool counts_all = settings_.bf_max_job_user == no_limit && settings_.bf_max_job_part == no_limit &&
                          settings_.bf_max_job_user_part == no_limit && settings_.bf_max_job_assoc == no_limit;
  // Counting from the end, a place stays the same when jobs before it start. An array is marked by its last task.
  for (std::size_t index = 0, next = 0; index < queue.size(); index = next) {
    next = queue.past_siblings(index);
    Region& region = region_of(queue[index]);
    const bool is_hopeful = exhaustive_ || region.plan.might_start(queue[index]);
    if (is_hopeful) region.hopeful.push_back(queue.size() - next + 1);
    most_tested +=
        is_hopeful ? next - index : std::min<std::size_t>(next - index, std::max(1, settings_.bf_max_job_array_resv));
    if (is_hopeful) up_to_last_hope = most_tested;
  }
  // A preemption gives hope to all that follow it.
  if (controller_.cluster.slurm.preempt_type != PreemptType::None) up_to_last_hope = most_tested;
  return std::cmp_greater_equal(up_to_last_hope, settings_.bf_max_job_test) || !counts_all;
}

bool Backfill::has_hope(const Region& region, std::size_t index) const {
  return !region.hopeful.empty() && controller_.queue.size() - index >= region.hopeful.back();
}

bool Backfill::run(std::vector<Promise>* promises) {
  using Outcome = BackfillPlan::Outcome;
  const Queue& queue = controller_.queue;
  forecast_.reset();
  tested_by_.clear();
  // Jobs in one region can then keep backfill from reaching those in another.
  const bool plans_everywhere = find_hopeful();
  const auto any_hope = [&](std::size_t index) {
    return std::ranges::any_of(regions_, [&](const Region& region) { return has_hope(region, index); });
  };
  if (!any_hope(0)) return false;

  int tested = 0;
  int started = 0;
  int planned_siblings = 0;
  for (std::size_t index = 0; any_hope(index);) {
    if (tested >= settings_.bf_max_job_test || started >= settings_.bf_max_job_start) break;
    const Entry entry = queue[index];
    if (!controller_.is_live(entry)) {
      ++index;
      continue;
    }
    Region& region = region_of(entry);
    const bool considered =
        (plans_everywhere || has_hope(region, index)) &&
        entry.owner->limits.blocking(entry.shape->least, region.plan.duration_of(entry)) == nullptr &&
        within_caps(entry);
    tested += considered ? 1 : 0;
    const Outcome outcome = considered ? region.plan.plan(entry) : Outcome::Skipped;
    if (outcome == Outcome::Started) {
      ++started;
      // Preemption can free more than the job takes.
      if (controller_.changed) {
        region.hopeful.assign(1, 1);
        region.plan.forget_failures();
      }
      continue;
    }
    if (promises != nullptr && outcome == Outcome::Planned) {
      const Seconds start = region.plan.planned_start();
      const Placement& shares = region.plan.planned_shares();
      promises->push_back({controller_.status[entry.job].attempt,
                           {start, start + region.plan.duration_of(entry)},
                           {shares.begin(), shares.end()}});
    }
    const std::size_t past_siblings = queue.past_siblings(index);
    index =
        outcome == Outcome::Planned && ++planned_siblings < settings_.bf_max_job_array_resv ? index + 1 : past_siblings;
    if (index == past_siblings) planned_siblings = 0;
    while (outcome == Outcome::Planned && !exhaustive_ && !controller_.changed && has_hope(region, index) &&
           !region.plan.might_start(queue[queue.size() - region.hopeful.back()])) {
      region.hopeful.pop_back();
    }
  }

  for (const Region& region : regions_) controller_.recheck_by(region.plan.first_change());
  if (!controller_.running.empty()) controller_.recheck_by(controller_.running[0].expected_end - Seconds{1});
  return started > 0;
}

}  // namespace twinrack
