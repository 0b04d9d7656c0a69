#include "model/scheduler/policies/forecast.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace twinrack {

Forecast::Outlook& Forecast::add_outlook(std::pair<int, int> preemptor) {
  Outlook& outlook = outlooks_.add();
  outlook.preemptor = preemptor;
  outlook.modes.clear();
  outlook.futures.clear();
  outlook.gains.clear();
  outlook.futures.add().ended = 0;
  return outlook;
}

Forecast::Outlook& Forecast::plain_outlook() {
  if (!outlooks_.empty()) return outlooks_.front();
  Outlook& plain = add_outlook({-1, -1});
  Books& books = plain.futures.front().books = controller_.books;
  running_.clear();
  for (const Running& job : controller_.running) {
    if (StartMark(job.first_share) < mark_) {
      running_.push_back(job);
    } else {
      books.release(controller_.shares_of(job));
    }
  }
  ends_.resize(running_.size());
  freed_.resize(running_.size() + 1);
  freed_[0] = books.free_cores();
  for (std::size_t job = 0; job < running_.size(); ++job) {
    ends_[job] = running_[job].expected_end;
    freed_[job + 1] = freed_[job] + running_[job].cores;
  }
  return plain;
}

Forecast::Outlook& Forecast::outlook_of(const Entry& entry) {
  Outlook& plain = plain_outlook();
  if (controller_.cluster.slurm.preempt_type == PreemptType::None) return plain;
  const std::pair preemptor(entry.shape->partition, entry.owner->member.qos);
  if (Outlook* known = outlooks_.find([&](const Outlook& outlook) { return outlook.preemptor == preemptor; }))
    return known->modes.empty() ? plain : *known;

  Outlook& outlook = add_outlook(preemptor);
  if (!may_preempt(controller_, entry)) return plain;
  const NodeSet& partition = controller_.selector.nodes_of(entry.shape->partition);
  Books& books = outlook.futures.front().books;
  for (std::size_t index = 0; index < running_.size(); ++index) {
    const Running& job = running_[index];
    if (std::pair(job.shape->partition, job.owner->member.qos) == preemptor || !is_on(index, partition)) continue;
    const PreemptMode mode = mode_against(controller_, entry, job);
    if (mode == PreemptMode::Off) continue;
    if (outlook.modes.empty()) {
      outlook.modes.assign(running_.size(), PreemptMode::Off);
      books = books_after(plain, 0);
    }
    outlook.modes[index] = mode;
    Victim{job, mode, controller_.shares_of(job)}.release(books);
  }
  return outlook.modes.empty() ? plain : outlook;
}

const Books& Forecast::books_after(Outlook& outlook, std::size_t ended) {
  const Future* nearest = &outlook.futures.front();
  for (const std::unique_ptr<Future>& known : outlook.futures.items()) {
    if (known->ended <= ended && known->ended > nearest->ended) nearest = known.get();
  }
  if (nearest->ended == ended) return nearest->books;
  Future& made = outlook.futures.add() = *nearest;
  for (; made.ended < ended; ++made.ended) {
    const Running& job = running_[made.ended];
    const PreemptMode mode = outlook.modes.empty() ? PreemptMode::Off : outlook.modes[made.ended];
    if (mode == PreemptMode::Suspend) made.books.take_cores(controller_.shares_of(job));
    if (mode == PreemptMode::Off || mode == PreemptMode::Suspend) controller_.release(job, made.books);
  }
  return made.books;
}

std::int64_t Forecast::free_cores_at(Seconds moment) {
  plain_outlook();
  return freed_[ended_by(moment)];
}

Gains& Forecast::gains_for(Outlook& outlook, const Shape& shape) {
  if (Gains* known = outlook.gains.find([&](const Gains& gains) { return gains.least() == shape.least_room; }))
    return *known;
  Gains& gains = outlook.gains.add();
  gains.reset(outlook.futures.front().books, shape.least_room);
  return gains;
}

std::size_t Forecast::ends_needed(Outlook& outlook, const Shape& shape, const NodeSet& nodes, std::size_t most) {
  constexpr std::size_t ends_at_a_time = 8;
  Gains& gains = gains_for(outlook, shape);
  free_cores_ = 0;
  controller_.selector.any_tree(nodes, in_tree_, [&](const NodeSet& within) {
    std::size_t ended = 0;
    std::int64_t cores = gains.on(within, 0);
    while (cores < shape.least_cores && ended < most) {
      for (std::size_t job = gains.ends(); job < std::min(most, ended + ends_at_a_time); ++job) {
        const PreemptMode mode = outlook.modes.empty() ? PreemptMode::Off : outlook.modes[job];
        gains.add_end(controller_.shares_of(running_[job]), mode == PreemptMode::Off,
                      mode == PreemptMode::Off || mode == PreemptMode::Suspend);
      }
      gains.gather(within, shape.least_cores, std::min(most, gains.ends()), ended, cores);
    }
    free_cores_ = std::max(free_cores_, cores);
    if (cores >= shape.least_cores) most = ended;
    return most == 0 && cores >= shape.least_cores;
  });
  return most;
}

std::size_t Forecast::first_on(Outlook& outlook, const Shape& shape, const NodeSet& nodes, std::size_t most) {
  std::size_t job = 0;
  // Where every end brings its cores, the gains tell it sooner than the shares do.
  if (outlook.modes.empty() && shape.least_room == NodeRoom{}) {
    const Gains& gains = gains_for(outlook, shape);
    std::int64_t cores = 0;
    gains.gather(nodes, 1, std::min(most, gains.ends()), job, cores);
    if (cores > 0) return job - 1;
  }
  while (job < most && !is_on(job, nodes)) ++job;
  return job;
}

/// Slurm does not try after each job's end. It takes them in batches, each spanning twice the time of the one before,
/// so a job far back in time is planned later than it need be. That leaves wider gaps for backfill, and is kept here.
/// A batch ends with a job on the nodes, if the next job to end anywhere does so past the span.
std::size_t Forecast::end_of_batch(std::size_t job, std::size_t first, const NodeSet& nodes) const {
  std::size_t after_previous = job;
  while (after_previous > first && !is_on(after_previous - 1, nodes)) --after_previous;

  Seconds span{30};
  const Seconds offset = controller_.past_the_minute;
  const Seconds origin = span * (std::floor((ends_[first] + offset) / span) + 1) - offset;
  while (ends_[after_previous] > origin + span) span = span * 2;
  const std::size_t last_in_span = std::max(job + 1, ended_by(origin + span)) - 1;
  for (std::size_t last = last_in_span; last < running_.size(); ++last) {
    if (is_on(last, nodes)) return last;
  }
  std::size_t last = last_in_span;
  while (!is_on(last, nodes)) --last;
  return last;
}

Seconds Forecast::earliest(const Entry& entry, const NodeSet& nodes, Seconds latest, Placement& placement) {
  const Shape& shape = *entry.shape;
  free_cores_ = std::int64_t{nodes.count()} * largest_node_;
  if (free_cores_ < shape.least_cores) return never;
  Outlook& plain = plain_outlook();
  Outlook& outlook = outlook_of(entry);
  const std::size_t possible = latest > controller_.now ? ended_by(latest) : 0;
  std::size_t ended = ends_needed(outlook, shape, nodes, possible);
  if (free_cores_ < shape.least_cores) return never;
  free_cores_ = std::numeric_limits<std::int64_t>::max();

  const auto fits_after = [&](std::size_t count) {
    Selector& selector = controller_.selector;
    if (&outlook != &plain && !selector.adds_up(shape, books_after(outlook, count), nodes)) return false;
    return selector.select(shape, books_after(plain, count), nodes, placement) ||
           (&outlook != &plain && selector.select(shape, books_after(outlook, count), nodes, placement));
  };
  if (ended == 0 && fits_after(ended++)) return controller_.now;
  const std::size_t first = first_on(outlook, shape, nodes, possible);
  for (ended = std::max(ended, first + 1); ended <= possible; ++ended) {
    if (!is_on(ended - 1, nodes)) continue;
    ended = end_of_batch(ended - 1, first, nodes) + 1;
    if (ended <= possible && fits_after(ended)) return std::max(ends_[ended - 1], controller_.now + Seconds{1});
  }
  return never;
}

}  // namespace twinrack
