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

bool Forecast::fits(const Entry& entry, const NodeSet& nodes, std::size_t ended, bool preempts, Placement& placement) {
  if (controller_.selector.select(*entry.shape, future(ended), nodes, placement)) return true;
  if (!preempts) return false;
  without_victims_ = future(ended);
  release_preemptable(controller_, entry, without_victims_, ended);
  return controller_.selector.select(*entry.shape, without_victims_, nodes, placement);
}

Seconds Forecast::earliest(const Entry& entry, const NodeSet& nodes, bool now_only, Placement& placement) {
  const bool preempts = may_preempt(controller_, entry);
  if (fits(entry, nodes, 0, preempts, placement)) return controller_.now;
  if (now_only || !controller_.selector.adds_up(*entry.shape, controller_.selector.idle(), nodes)) return never;

  // Slurm does not try after each job's end. It takes them in batches, each spanning twice the time of the one before,
  // so a job far back in time is planned later than it need be. That leaves wider gaps for backfill, and is kept here.
  const RunningJobs& running = controller_.running;
  Seconds span{30};
  Seconds origin = never;
  Seconds last_end;
  std::int64_t free_cores = controller_.books.free_cores();
  for (std::size_t ended = 0; ended < running.size();) {
    const Running& job = running[ended++];
    free_cores += job.cores;
    const bool matters = std::ranges::any_of(controller_.shares_of(job.attempt), [&](const Share& share) {
      return nodes.any_in(share.first_node, end_node(share));
    });
    if (matters) {
      last_end = job.expected_end;
      if (origin == never) origin = span * (std::floor(last_end / span) + 1);
    }
    if (ended < running.size()) {
      if (!matters || running[ended].expected_end <= origin + span) continue;
      do {
        span = span * 2;
      } while (running[ended].expected_end > origin + span);
    }
    if ((preempts || free_cores >= entry.shape->least_cores) && fits(entry, nodes, ended, preempts, placement)) {
      return std::max(last_end, controller_.now + Seconds{1});
    }
  }
  return never;
}

}  // namespace twinrack
