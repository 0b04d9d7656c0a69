#include "model/scheduler/policies/forecast.hpp"

#include <algorithm>
#include <cmath>

namespace twinrack {

Forecast::Outlook& Forecast::add_outlook(std::pair<int, int> preemptor) {
  if (outlooks_in_use_ == outlooks_.size()) outlooks_.emplace_back();
  Outlook& outlook = outlooks_[outlooks_in_use_++];
  outlook.preemptor = preemptor;
  outlook.modes.clear();
  outlook.futures_in_use = 0;
  return outlook;
}

Forecast::Outlook& Forecast::plain_outlook() {
  if (outlooks_in_use_ > 0) return outlooks_.front();
  freed_.clear();
  return add_outlook({-1, -1});
}

Forecast::Outlook& Forecast::outlook_of(const Entry& entry) {
  Outlook& plain = plain_outlook();
  if (!may_preempt(controller_, entry)) return plain;
  const std::pair preemptor(entry.shape->partition, entry.owner->member.qos);
  for (std::size_t i = 1; i < outlooks_in_use_; ++i) {
    if (outlooks_[i].preemptor == preemptor) return outlooks_[i];
  }
  Outlook& outlook = add_outlook(preemptor);
  for (const Running& job : controller_.running) outlook.modes.push_back(mode_against(controller_, entry, job));
  return outlook;
}

const Books& Forecast::books_after(Outlook& outlook, std::size_t ended) {
  if (ended == 0 && outlook.modes.empty()) return controller_.books;
  if (outlook.futures_in_use == outlook.futures.size()) outlook.futures.emplace_back();
  const Future* nearest = nullptr;
  for (const Future& known : std::span(outlook.futures).first(outlook.futures_in_use)) {
    if (known.ended == ended) return known.books;
    if (known.ended < ended && (nearest == nullptr || known.ended > nearest->ended)) nearest = &known;
  }
  const RunningJobs& running = controller_.running;
  Future& made = outlook.futures[outlook.futures_in_use++];
  made.books = nearest == nullptr ? controller_.books : nearest->books;
  for (std::size_t i = 0; nearest == nullptr && i < outlook.modes.size(); ++i) {
    if (outlook.modes[i] != PreemptMode::Off)
      Victim{running[i], outlook.modes[i], controller_.shares_of(running[i].attempt)}.release(made.books);
  }
  for (made.ended = nearest == nullptr ? 0 : nearest->ended; made.ended < ended; ++made.ended) {
    const Running& job = running[made.ended];
    const PreemptMode mode = outlook.modes.empty() ? PreemptMode::Off : outlook.modes[made.ended];
    if (mode == PreemptMode::Suspend) made.books.take_cores(controller_.shares_of(job.attempt));
    if (mode == PreemptMode::Off || mode == PreemptMode::Suspend) controller_.release(job, made.books);
  }
  return made.books;
}

std::int64_t Forecast::free_cores_at(Seconds moment) {
  const RunningJobs& running = controller_.running;
  plain_outlook();
  if (freed_.empty()) {
    freed_.push_back(controller_.books.free_cores());
    for (const Running& job : running) freed_.push_back(freed_.back() + job.cores);
  }
  return freed_[std::partition_point(running.begin(), running.end(),
                                     [&](const Running& job) { return job.expected_end <= moment; }) -
                running.begin()];
}

std::int64_t Forecast::free_cores_on(const NodeSet& nodes, const Books& books) const {
  std::int64_t cores = 0;
  books.for_each_among(nodes, [&](const Vacancy& vacancy, NodeId first, NodeId end) {
    if (vacancy.cores > 0) cores += std::int64_t{vacancy.cores} * counter_.in(first, end);
  });
  return cores;
}

Seconds Forecast::earliest(const Entry& entry, const NodeSet& nodes, Seconds latest, Placement& placement) {
  const Shape& shape = *entry.shape;
  counter_.index(nodes);
  free_cores_ = std::int64_t{counter_.total()} * largest_node_;
  if (counter_.total() < shape.least_nodes) return never;
  Outlook& plain = plain_outlook();
  Outlook& outlook = outlook_of(entry);
  // Selection is costly, so it is tried only once the cores on these nodes add up.
  free_cores_ = free_cores_on(nodes, books_after(outlook, 0));
  const auto fits_after = [&](std::size_t ended) {
    if (free_cores_ < shape.least_cores) return false;
    Selector& selector = controller_.selector;
    if (&outlook != &plain && !selector.adds_up(shape, books_after(outlook, ended), nodes)) return false;
    return selector.select(shape, books_after(plain, ended), nodes, placement) ||
           (&outlook != &plain && selector.select(shape, books_after(outlook, ended), nodes, placement));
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
    const bool is_victim = !outlook.modes.empty() && outlook.modes[ended] != PreemptMode::Off;
    const Running& job = running[ended++];
    if (job.expected_end > latest && free_cores_ < shape.least_cores) return never;
    std::int64_t cores = 0;
    for (const Share& share : controller_.shares_of(job.attempt))
      cores += std::int64_t{share.cores} * counter_.in(share.first_node, end_node(share));
    if (cores > 0) {
      last_end = job.expected_end;
      if (last_end > latest) return never;
      if (!is_victim) free_cores_ += cores;
      if (origin == never)
        origin = span * (std::floor((last_end + controller_.past_the_minute) / span) + 1) - controller_.past_the_minute;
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
