#include "model/diagnosis/backlog.hpp"

#include <utility>

namespace twinrack {
namespace {

/// A check holds several sets of nodes, and a log can have a hundred thousand different requests.
constexpr int most_checks_kept = 2'048;

Backlog::Standing standing_of(Reason reason) {
  using enum Backlog::Standing;
  switch (reason) {
    case Reason::Resources:
    case Reason::ReqNodeNotAvail: return Leading;
    case Reason::Priority: return Queued;
    case Reason::Limit:
    case Reason::PartitionTimeLimit:
    case Reason::PartitionNodeLimit:
    case Reason::PartitionDown:
    case Reason::PartitionInactive: return Limited;
    case Reason::JobArrayTaskLimit: return Throttled;
    default: return NotReady;
  }
}

}  // namespace

Backlog::Backlog(const Run& run, Period period)
    : run_(run), period_(period), selector_(run.cluster), group_of_(run.history.attempts.size()) {}

void Backlog::wait(const Wait& wait) {
  leave(wait.attempt);
  const Attempt& job = run_.history.attempts[wait.attempt];
  if (wait.at >= std::min(job.start, job.end) || wait.reason == Reason::None) return;
  const Standing standing = run_.cluster.partitions.empty() ? Standing::NotReady : standing_of(wait.reason);
  // Only a reservation makes the time limit matter to where a job fits.
  const double limit = run_.history.reservations.empty() ? 0 : job.time_limit.value;
  Group& group = groups_[{job.request, job.partition.hash(), job.reservation.hash(), limit, standing}];
  if (group.example == no_attempt) group = {wait.attempt, standing};
  group_of_[wait.attempt] = &group;
  count(wait.attempt, group, 1);
}

void Backlog::leave(AttemptId attempt) {
  if (Group* const group = std::exchange(group_of_[attempt], nullptr)) count(attempt, *group, -1);
}

void Backlog::count(AttemptId attempt, Group& group, int sign) {
  const Attempt& job = run_.history.attempts[attempt];
  group.jobs += sign;
  if (job.started() && period_.counts_wait_of(job)) {
    group.counted += sign;
    (group.standing >= Standing::Throttled ? on_own_terms_ : for_room_) += sign;
  }
  if (group.standing == Standing::NotReady) return;
  if (sign > 0 && group.jobs == 1) {
    group.place = static_cast<int>(wanting_.size());
    wanting_.push_back(&group);
  } else if (group.jobs == 0) {
    wanting_.back()->place = group.place;
    wanting_[group.place] = wanting_.back();
    wanting_.pop_back();
    if (group.check && checks_kept_ > most_checks_kept) {
      group.check.reset();
      --checks_kept_;
    }
  }
}

int Backlog::prepare(Seconds moment, const NodeSet& out_of_service) {
  int made = 0;
  for (Group* const group : wanting_) {
    if (!group->check) {
      group->check = std::make_unique<RoomCheck>(run_, run_.history.attempts[group->example], selector_);
      ++made;
    }
    if (group->check->shape().impossible.empty()) group->check->find_open_nodes(moment, out_of_service);
  }
  checks_kept_ += made;
  return made;
}

}  // namespace twinrack
