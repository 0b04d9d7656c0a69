#include "model/analysis/playback.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <numeric>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "model/analysis/time_order.hpp"
#include "model/base/large_list.hpp"
#include "model/base/text.hpp"

namespace twinrack {
namespace {

constexpr auto time_of = [](const Playback::Event& event) { return event.at.value; };

std::span<const Playback::Event> events_in(const std::vector<Playback::Event>& events, Interval when) {
  return {std::ranges::lower_bound(events, when.from.value, {}, time_of),
          std::ranges::lower_bound(events, when.to.value, {}, time_of)};
}

template <class Item>
IntervalIndex index_of(const std::vector<Item>& items, auto interval_of) {
  std::vector<IntervalIndex::Entry> entries;
  reserve_large(entries, items.size());
  for (const Item& item : items) entries.push_back({interval_of(item), static_cast<int>(entries.size())});
  return IntervalIndex(std::move(entries));
}

int highest_tier(Symbol partitions, const Cluster& cluster) {
  int tier = 0;
  for (const std::string_view name : split(partitions.str(), ",")) {
    if (const Partition* partition = cluster.find_partition(Symbol(name))) {
      tier = std::max(tier, partition->priority_tier);
    }
  }
  return tier;
}

}  // namespace

Interval pending_interval(const Attempt& attempt) {
  return {attempt.submit, attempt.state == JobState::Rejected ? attempt.submit : std::min(attempt.start, attempt.end)};
}

template <class Entry>
Playback::EntriesByAttempt::EntriesByAttempt(const std::vector<Entry>& entries, std::size_t attempts)
    : first_(attempts + 1), positions_(entries.size()) {
  for (const Entry& entry : entries) ++first_[entry.attempt];
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  for (int i = static_cast<int>(entries.size()) - 1; i >= 0; --i) positions_[--first_[entries[i].attempt]] = i;
}

Playback::Playback(Run run)
    : run_(std::move(run)),
      capacity_(run_.cluster.capacity()),
      waits_(run_.history.waits, run_.history.attempts.size()),
      priorities_(run_.history.priorities, run_.history.attempts.size()),
      interruptions_(run_.history.interruptions, run_.history.attempts.size()),
      stints_(run_.history.stints, run_.history.attempts.size()),
      outages_(index_of(run_.history.outages, [](const Outage& outage) { return outage.when; })),
      reservations_(index_of(run_.history.reservations, [](const Reservation& reserved) { return reserved.when; })) {
  constexpr std::size_t worth_a_thread = 50'000;
  // Deferred is also for where no thread can be had, as under a login node's limit on processes.
  const auto launch = run_.history.attempts.size() > worth_a_thread ? std::launch::async | std::launch::deferred
                                                                    : std::launch::deferred;
  std::future<void> allocations = std::async(launch, [this] { index_allocations(); });
  index_queue();
  list_other_moments();
  allocations.get();
}

void Playback::index_queue() {
  const std::vector<Attempt>& attempts = run_.history.attempts;
  pending_ = index_of(attempts, pending_interval);
  reserve_large(submissions_, attempts.size());
  tiers_.reserve(attempts.size());
  std::unordered_map<Symbol, int> tiers;
  for (AttemptId id = 0; id < std::ssize(attempts); ++id) {
    const Attempt& job = attempts[id];
    // A requeued job goes back to the queue without being submitted again.
    if (job.state != JobState::Rejected && job.number == 1 && job.started_by != StartedBy::Login)
      submissions_.push_back({job.submit, id});
    const auto [tier, is_new] = tiers.try_emplace(job.partition);
    if (is_new && run_.policy == Policy::Slurm) tier->second = highest_tier(job.partition, run_.cluster);
    tiers_.push_back(tier->second);
  }
  sort_by_time(submissions_, time_of);
}

void Playback::index_allocations() {
  const std::vector<Attempt>& attempts = run_.history.attempts;
  reserve_large(edges_, 2 * attempts.size());
  for (AttemptId id = 0; id < std::ssize(attempts); ++id) {
    if (attempts[id].started()) edges_.push_back({attempts[id].start, id});
  }
  sort_by_time(edges_, &Edge::at);

  std::vector<IntervalIndex::Entry> allocations;
  reserve_large(allocations, edges_.size());
  reserve_large(starts_, edges_.size());
  int backfilled = 0;
  for (std::size_t i = 0, started = edges_.size(); i < started; ++i) {
    const AttemptId id = edges_[i].attempt;
    const Attempt& job = attempts[id];
    if (job.started_by != StartedBy::Login) allocations.push_back({{job.start, job.end}, id});
    if (job.started_by == StartedBy::Backfill) ++backfilled;
    if (job.share_count > 0) starts_.push_back({job.start, id, backfilled});
    if (job.end != never) edges_.push_back({job.end, id, -1});
  }
  allocated_ = IntervalIndex(std::move(allocations));
  sort_by_time(edges_, &Edge::at);
}

void Playback::list_other_moments() {
  const History& history = run_.history;
  Seconds first = history.attempts.empty() ? Seconds{} : never;
  std::vector<Seconds> rest;
  reserve_large(other_moments_, history.attempts.size());
  for (const Attempt& job : history.attempts) {
    first = std::min({first, job.submit, job.start});
    other_moments_.push_back(job.submit);
    if (!job.started()) rest.push_back(job.end);
  }
  const auto add = [&](Interval when) { rest.insert(rest.end(), {when.from, when.to}); };
  for (const Interruption& interruption : history.interruptions) add(interruption.when);
  for (const Outage& outage : history.outages) add(outage.when);
  for (const Reservation& reservation : history.reservations) add(reservation.when);
  other_moments_.insert(other_moments_.end(), rest.begin(), rest.end());
  sort_by_time(other_moments_, std::identity());

  span_.from = first < Seconds{} ? first : day * std::floor(first / day);
  span_.to = std::max(run_.end, span_.from + Seconds{1});
}

bool Playback::is_suspended(AttemptId id, Seconds moment) const {
  return std::ranges::any_of(interruptions_.of(id), [&](int position) {
    const Interruption& interruption = run_.history.interruptions[position];
    return interruption.suspended && interruption.when.contains(moment);
  });
}

std::optional<JobState> Playback::state_at(AttemptId id, Seconds moment) const {
  const Attempt& job = attempt(id);
  if (Interval{job.start, job.end}.contains(moment)) {
    return is_suspended(id, moment) ? JobState::Suspended : JobState::Running;
  }
  if (moment < job.submit) return std::nullopt;
  return pending_interval(job).contains(moment) ? JobState::Pending : job.state;
}

double Playback::priority_at(AttemptId id, Seconds moment) const {
  const PrioritySample* before = nullptr;
  for (const int position : priorities_.of(id)) {
    const PrioritySample& sample = run_.history.priorities[position];
    if (sample.at > moment) {
      if (before == nullptr) return sample.priority;
      return std::lerp(before->priority, sample.priority, (moment - before->at) / (sample.at - before->at));
    }
    before = &sample;
  }
  return before != nullptr ? before->priority : 0;
}

std::vector<AttemptId> Playback::in_queue_order(std::vector<AttemptId> jobs, Seconds moment, std::size_t most) const {
  std::vector<std::tuple<bool, int, double, int, AttemptId>> ranked;
  ranked.reserve(jobs.size());
  for (const AttemptId id : jobs) {
    const bool held_back = attempt(id).eligible > std::max(moment, attempt(id).submit);
    ranked.emplace_back(held_back, -tiers_[id], -priority_at(id, moment), static_cast<int>(ranked.size()), id);
  }
  jobs.resize(std::min(jobs.size(), most));
  if (std::is_sorted(ranked.begin(), ranked.end())) return jobs;
  const auto last = ranked.begin() + std::ssize(jobs);
  std::nth_element(ranked.begin(), last, ranked.end());
  std::sort(ranked.begin(), last);
  for (std::size_t place = 0; place < jobs.size(); ++place) jobs[place] = std::get<4>(ranked[place]);
  return jobs;
}

const Stint* Playback::stint_at(AttemptId id, Seconds moment) const {
  const std::vector<Stint>& stints = run_.history.stints;
  const std::span<const int> own = stints_.of(id);
  const auto next = std::ranges::upper_bound(own, moment.value, {}, [&](int i) { return stints[i].when.to.value; });
  return next != own.end() && stints[*next].when.contains(moment) ? &stints[*next] : nullptr;
}

Wait Playback::wait_at(AttemptId id, Seconds moment) const {
  const std::vector<Wait>& waits = run_.history.waits;
  const std::span<const int> own = waits_.of(id);
  const auto after = std::ranges::upper_bound(own, moment.value, {}, [&](int i) { return waits[i].at.value; });
  if (after != own.begin()) return waits[*(after - 1)];
  static const Symbol none(to_string(Reason::None));
  return {.at = attempt(id).submit, .attempt = id, .code = none};
}

std::span<const Playback::Event> Playback::submissions(Interval when) const { return events_in(submissions_, when); }

std::span<const Playback::Event> Playback::starts(Interval when) const { return events_in(starts_, when); }

Seconds Playback::next_event(Seconds after) const {
  const auto edge = std::ranges::upper_bound(edges_, after, std::less(), &Edge::at);
  const auto other = std::upper_bound(other_moments_.begin(), other_moments_.end(), after);
  const Seconds next =
      std::min(edge == edges_.end() ? never : edge->at, other == other_moments_.end() ? never : *other);
  return next > span_.to ? never : next;
}

}  // namespace twinrack
