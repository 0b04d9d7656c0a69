#include "model/scheduler/policies/main_pass.hpp"

#include <algorithm>
#include <utility>

#include "model/scheduler/controller/eligibility.hpp"
#include "model/scheduler/controller/starting.hpp"

namespace twinrack {
namespace {

bool is_queue_reason(Reason reason) {
  return reason == Reason::Resources || reason == Reason::Priority || reason == Reason::Limit ||
         reason == Reason::ReqNodeNotAvail;
}

}  // namespace

void MainPass::begin() {
  ++number_;
  lanes_.resize(controller_.partitions.size() + controller_.availability.reservations().size());
  for (int lane = 0; lane < std::ssize(lanes_); ++lane) lanes_[lane] = {.unvisited = controller_.queue.in_lane(lane)};
  unvisited_in_open_lanes_ = static_cast<int>(controller_.queue.size());
  closed_by_ = -1;
}

bool MainPass::run(int depth) {
  const bool counts_jobs = depth != no_limit || controller_.cluster.slurm.scheduler.partition_job_depth != no_limit;
  begin();
  for (QueueWalk walk(controller_.queue); unvisited_in_open_lanes_ > 0 && depth >= 0; --depth) {
    Lane& lane = lanes_[walk->lane];
    const bool was_open = lane.blocked_by < 0;
    int visited = 1;
    if (!was_open && !counts_jobs) {
      visited = walk.skip_line();
    } else if (!controller_.is_live(*walk)) {
      walk.next();
    } else if (!was_open) {
      visited = walk.skip_siblings();
    } else if (const std::optional<Verdict> verdict = visit(*walk)) {
      visited = pass_over(walk, *verdict, counts_jobs);
    } else {
      walk.next_after_erasing();
    }
    if (was_open) unvisited_in_open_lanes_ -= lane.blocked_by < 0 ? visited : lane.unvisited;
    lane.unvisited -= visited;
  }
  settle_the_rest();
  return unvisited_in_open_lanes_ == 0;
}

void MainPass::explain_only() {
  may_start_ = false;
  run();
  may_start_ = true;
}

std::optional<MainPass::Verdict> MainPass::visit(const Entry& entry) {
  if (controller_.policy == Policy::Slurm &&
      ++lanes_[entry.lane].tried > controller_.cluster.slurm.scheduler.partition_job_depth) {
    return Verdict{};
  }
  // A job that a limit stops holds up nobody.
  const LimitSet& limits = entry.owner->limits;
  StartResult result{.limit = limits.empty() ? nullptr : limits.blocking(entry.shape->least, entry.time_limit)};
  if (result.limit == nullptr) {
    const NodeSet& usable =
        controller_.usable_nodes(entry, {controller_.now, controller_.now + entry.duration}, usable_);
    if (closed_by_ >= 0) (open_ = usable) -= closed_;
    if (may_start_)
      result = try_start(controller_, entry, closed_by_ >= 0 ? open_ : usable, StartedBy::MainPass, placement_);
    if (result.left_queue) return std::nullopt;
    if (result.limit == nullptr) return no_room(entry, usable);
  }
  return Verdict{.reason = Reason::Limit, .limit = result.limit};
}

MainPass::Verdict MainPass::no_room(const Entry& entry, const NodeSet& usable) {
  const Shape& shape = *entry.shape;
  Selector& selector = controller_.selector;
  bool fits_when_idle = true;
  if (controller_.availability.restricts()) {
    open_ = shape.nodes;
    controller_.availability.restrict(open_, entry.reservation, {controller_.now, controller_.now + entry.duration});
    fits_when_idle = selector.adds_up(shape, selector.idle(), open_);
  }
  Verdict verdict{Reason::Resources};
  if (!fits_when_idle) {
    verdict = {Reason::ReqNodeNotAvail};
  } else if (closed_by_ >= 0 && selector.adds_up(shape, controller_.books, usable)) {
    verdict = {Reason::Priority, closed_by_};
  }

  if (std::ssize(shape.required) >= shape.min_nodes) {
    // A job that has named all its nodes holds only those.
    close(NodeSet(controller_.cluster.nodes.size(), shape.required), entry.job);
  } else if (blocks_lane(entry, usable, fits_when_idle)) {
    lanes_[entry.lane].blocked_by = entry.job;
    if (entry.reservation < 0 && unvisited_in_open_lanes_ > lanes_[entry.lane].unvisited) {
      close(selector.nodes_of(shape.partition), entry.job);
    }
  }
  return verdict;
}

bool MainPass::blocks_lane(const Entry& entry, const NodeSet& usable, bool fits_when_idle) {
  if (controller_.policy != Policy::Slurm) return fits_when_idle;
  const SchedulerSettings& settings = controller_.cluster.slurm.scheduler;
  const Seconds old_enough = entry.accruing_since + settings.bf_min_age_reserve;
  if (controller_.now < old_enough) controller_.recheck_by(old_enough);
  if (controller_.now < old_enough || entry.priority < settings.bf_min_prio_reserve) return false;
  if (fits_when_idle) return true;

  // Slurm passes over a job whose nodes are down or reserved only while it has enough nodes up and none of them is
  // full.
  const Shape& shape = *entry.shape;
  (open_ = controller_.selector.nodes_of(shape.partition)) &= controller_.availability.up();
  bool blocks = open_.count() < shape.min_nodes;
  controller_.books.for_each([&](const Vacancy& vacancy, NodeId first, NodeId end) {
    const int wanted = shape.whole_nodes ? controller_.cluster.groups[vacancy.group].cores : 1;
    blocks = blocks || (vacancy.cores < wanted && usable.any_in(first, end));
  });
  return blocks;
}

void MainPass::close(const NodeSet& nodes, JobIndex by) {
  if (closed_by_ >= 0) {
    closed_ |= nodes;
  } else {
    closed_ = nodes;
  }
  closed_by_ = by;
}

int MainPass::pass_over(QueueWalk& walk, const Verdict& verdict, bool counts_jobs) {
  if (verdict.reason != Reason::Limit && verdict.reason != Reason::ReqNodeNotAvail) {
    // The other tasks of an array wait behind this one for its nodes, but they share any other cause.
    if (verdict.reason != Reason::None) give_reason(*walk, verdict);
    return walk.skip_siblings();
  }
  const bool whole_line = verdict.limit != nullptr && !counts_jobs;
  const Entry first = *walk;
  int count = 0;
  do {
    give_reason(*walk, verdict);
    std::size_t place = 0;
    walk.for_each_behind([&](const Entry& entry) {
      if (!whole_line && !are_siblings(first, entry)) return false;
      // Far back, a job keeps a limit as its reason until it comes forward. So do all those behind it.
      if (++place > Queue::front_of_line && controller_.status[entry.job].reason == Reason::Limit) return false;
      give_reason(entry, verdict);
      return true;
    });
    count += whole_line ? walk.skip_line() : walk.skip_siblings_in_line();
  } while (walk && are_siblings(first, *walk));
  return count;
}

void MainPass::give_reason(const Entry& entry, const Verdict& verdict) {
  JobStatus& status = controller_.status[entry.job];
  if (status.phase != Phase::Queued || std::exchange(status.last_pass, number_) == number_) return;
  if (!is_queue_reason(status.reason)) record_priority(controller_, entry);
  if (status.reason == Reason::Priority && verdict.reason != Reason::Priority)
    controller_.unsettled.push_back(entry.job);
  if (verdict.limit != nullptr) {
    controller_.wait(entry.job, *verdict.limit);
  } else {
    controller_.wait(entry.job, verdict.reason, verdict.blocker);
  }
}

void MainPass::settle_the_rest() {
  Queue& queue = controller_.queue;
  for (const JobIndex job : queue.come_forward()) {
    if (controller_.status[job].reason == Reason::Limit) controller_.unsettled.push_back(job);
  }
  queue.come_forward().clear();
  std::erase_if(controller_.unsettled, [&](JobIndex job) {
    const JobStatus& status = controller_.status[job];
    if (status.phase != Phase::Queued) return true;
    if (status.reason == Reason::Limit && queue.is_far_back(job)) return true;
    if (status.last_pass == number_) return status.reason == Reason::Priority;

    std::optional<Entry> entry;
    for (int choice = 0; !entry; ++choice) entry = entry_for(controller_, job, choice);
    if (!is_queue_reason(status.reason)) record_priority(controller_, *entry);
    if (const Limit* limit = entry->owner->limits.blocking(entry->shape->least, entry->time_limit)) {
      controller_.wait(job, *limit);
      return false;
    }
    const JobIndex head = lanes_[entry->lane].blocked_by;
    controller_.wait(job, Reason::Priority, head >= 0 ? head : closed_by_);
    return true;
  });
}

}  // namespace twinrack
