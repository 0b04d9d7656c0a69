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
  const Queue& queue = controller_.queue;
  begin();
  for (std::size_t index = 0; unvisited_in_open_lanes_ > 0 && depth >= 0; --depth) {
    Lane& lane = lanes_[queue[index].lane];
    const bool was_open = lane.blocked_by < 0;
    const bool is_live = controller_.is_live(queue[index]);
    int visited = 1;
    if (!is_live) {
      ++index;
    } else if (!was_open || !visit(index)) {
      const std::size_t next = queue.past_siblings(index);
      visited = static_cast<int>(next - std::exchange(index, next));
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

bool MainPass::visit(std::size_t index) {
  const Entry& entry = controller_.queue[index];
  if (controller_.policy == Policy::Slurm &&
      ++lanes_[entry.lane].tried > controller_.cluster.slurm.scheduler.partition_job_depth) {
    return false;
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
    if (result.left_queue) return true;
    if (result.limit == nullptr) no_room(index, usable);
  }
  if (result.limit != nullptr) give_reason(index, Reason::Limit, -1, result.limit);
  return false;
}

void MainPass::no_room(std::size_t index, const NodeSet& usable) {
  const Entry& entry = controller_.queue[index];
  const Shape& shape = *entry.shape;
  Selector& selector = controller_.selector;
  bool fits_when_idle = true;
  if (controller_.availability.restricts()) {
    open_ = shape.nodes;
    controller_.availability.restrict(open_, entry.reservation, {controller_.now, controller_.now + entry.duration});
    fits_when_idle = selector.adds_up(shape, selector.idle(), open_);
  }
  if (!fits_when_idle) {
    give_reason(index, Reason::ReqNodeNotAvail, -1);
  } else if (closed_by_ >= 0 && selector.adds_up(shape, controller_.books, usable)) {
    give_reason(index, Reason::Priority, closed_by_);
  } else {
    give_reason(index, Reason::Resources, -1);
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

void MainPass::give_reason(std::size_t index, Reason reason, JobIndex blocker, const Limit* limit) {
  const Queue& queue = controller_.queue;
  for (const std::size_t first = index, end = queue.past_siblings(index); index < end; ++index) {
    const Entry& entry = queue[index];
    JobStatus& status = controller_.status[entry.job];
    if (status.phase != Phase::Queued || std::exchange(status.last_pass, number_) == number_) continue;
    if (!is_queue_reason(status.reason)) record_priority(controller_, entry);
    if (status.reason == Reason::Priority && reason != Reason::Priority) controller_.unsettled.push_back(entry.job);
    if (limit != nullptr) {
      controller_.wait(entry.job, *limit);
    } else {
      controller_.wait(entry.job, reason, blocker);
    }
    // The other tasks of an array wait behind this one for its nodes, but they share any other cause.
    if (index == first && (reason == Reason::Resources || reason == Reason::Priority)) return;
  }
}

void MainPass::settle_the_rest() {
  std::erase_if(controller_.unsettled, [&](JobIndex job) {
    const JobStatus& status = controller_.status[job];
    if (status.phase != Phase::Queued) return true;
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
