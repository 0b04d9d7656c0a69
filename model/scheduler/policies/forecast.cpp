#include "model/scheduler/policies/forecast.hpp"

#include <algorithm>
#include <cmath>

#include "model/scheduler/controller/starting.hpp"

namespace twinrack {

const Books& Forecast::future(std::size_t ended) {
  if (ended == 0) return controller_.books;
  if (futures_in_use_ == futures_.size()) futures_.emplace_back();
  const Future* nearest = nullptr;
  for (const Future& known : std::span(futures_).first(futures_in_use_)) {
    if (known.ended == ended) return known.books;
    if (known.ended < ended && (nearest == nullptr || known.ended > nearest->ended)) nearest = &known;
  }
  Future& made = futures_[futures_in_use_++];
  made.books = nearest == nullptr ? controller_.books : nearest->books;
  for (made.ended = nearest == nullptr ? 0 : nearest->ended; made.ended < ended; ++made.ended) {
    controller_.release(controller_.running[made.ended], made.books);
  }
  return made.books;
}

std::int64_t Forecast::free_cores_at(Seconds moment) {
  const RunningJobs& running = controller_.running;
  if (freed_.empty()) {
    freed_.push_back(controller_.books.free_cores());
    for (const Running& job : running) freed_.push_back(freed_.back() + job.cores);
  }
  return freed_[std::partition_point(running.begin(), running.end(),
                                     [&](const Running& job) { return job.expected_end <= moment; }) -
                running.begin()];
}

bool Forecast::fits(const Entry& entry, const NodeSet& nodes, std::size_t ended, bool preempts, Placement& placement) {
  if (controller_.selector.select(*entry.shape, future(ended), nodes, placement)) return true;
  if (!preempts) return false;
  without_victims_ = future(ended);
  release_preemptable(controller_, entry, without_victims_, ended);
  return controller_.selector.select(*entry.shape, without_victims_, nodes, placement);
}

Seconds Forecast::earliest(const Entry& entry, const NodeSet& nodes, Seconds latest, Placement& placement) {
  counter_.index(nodes);
  if (counter_.total() < entry.shape->least_nodes) return never;
  // Selection is costly, so it is tried only once the cores on these nodes add up.
  std::int64_t free_cores = 0;
  controller_.books.for_each([&](const Vacancy& vacancy, NodeId first, NodeId end) {
    if (vacancy.cores > 0) free_cores += std::int64_t{vacancy.cores} * counter_.in(first, end);
  });
  const bool preempts = may_preempt(controller_, entry);
  const auto fits_after = [&](std::size_t ended) {
    return (preempts || free_cores >= entry.shape->least_cores) && fits(entry, nodes, ended, preempts, placement);
  };
  if (fits_after(0)) return controller_.now;
  if (latest <= controller_.now) return never;

  // Slurm does not try after each job's end. It takes them in batches, each spanning twice the time of the one before,
  // so a job far back in time is planned later than it need be. That leaves wider gaps for backfill, and is kept here.
  const RunningJobs& running = controller_.running;
  Seconds span{30};
  Seconds origin = never;
  Seconds last_end;
  for (std::size_t ended = 0; ended < running.size();) {
    const Running& job = running[ended++];
    std::int64_t cores = 0;
    for (const Share& share : controller_.shares_of(job.attempt))
      cores += std::int64_t{share.cores} * counter_.in(share.first_node, end_node(share));
    if (cores > 0) {
      free_cores += cores;
      last_end = job.expected_end;
      if (last_end > latest) return never;
      if (origin == never) origin = span * (std::floor(last_end / span) + 1);
    }
    if (ended < running.size()) {
      if (cores == 0 || running[ended].expected_end <= origin + span) continue;
      do {
        span = span * 2;
      } while (running[ended].expected_end > origin + span);
    }
    if (fits_after(ended)) return std::max(last_end, controller_.now + Seconds{1});
  }
  return never;
}

}  // namespace twinrack
