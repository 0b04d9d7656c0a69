#include "model/analysis/playback.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <numeric>
#include <tuple>
#include <unordered_map>
#include <utility>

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
  entries.reserve(items.size());
  for (const Item& item : items) entries.push_back({interval_of(item), static_cast<int>(entries.size())});
  return IntervalIndex(std::move(entries));
}

/// The highest tier in a list of partitions.
int tier_of(Symbol partitions, const Cluster& cluster) {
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
      stints_(run_.history.stints, run_.history.attempts.size()) {
  // Each part is a few sorts of all the jobs.
  constexpr std::size_t worth_a_thread = 50'000;
  const auto policy = run_.history.attempts.size() > worth_a_thread ? std::launch::async : std::launch::deferred;
  std::future<void> curves = std::async(policy, [this] { build_curves(); });
  index_jobs();
  index_nodes();
  list_moments();
  curves.get();
}

void Playback::index_jobs() {
  const std::vector<Attempt>& attempts = run_.history.attempts;
  pending_ = index_of(attempts, pending_interval);
  allocated_ = index_of(attempts, [](const Attempt& job) {
    return Interval{job.started_by == StartedBy::Login ? never : job.start, job.end};
  });
  std::unordered_map<Symbol, int> tiers;
  for (AttemptId id = 0; id < std::ssize(attempts); ++id) {
    const Attempt& job = attempts[id];
    // A requeued job goes back to the queue without being submitted again.
    if (job.state != JobState::Rejected && job.number == 1 && job.started_by != StartedBy::Login)
      submissions_.push_back({job.submit, id});
    if (job.share_count > 0) starts_.push_back({job.start, id});
    const auto [tier, is_new] = tiers.try_emplace(job.partition);
    if (is_new && run_.policy == Policy::Slurm) tier->second = tier_of(job.partition, run_.cluster);
    tiers_.push_back(tier->second);
  }
  std::ranges::stable_sort(submissions_, {}, time_of);
  std::ranges::stable_sort(starts_, {}, time_of);
  int backfilled = 0;
  for (Event& start : starts_)
    start.backfilled_so_far = backfilled += attempts[start.attempt].started_by == StartedBy::Backfill ? 1 : 0;
}

void Playback::index_nodes() {
  outages_ = index_of(run_.history.outages, [](const Outage& outage) { return outage.when; });
  reservations_ = index_of(run_.history.reservations, [](const Reservation& reserved) { return reserved.when; });
}

void Playback::build_curves() {
  std::vector<StepCurve::Change> cpus, memory, gpus, pending;
  for (const Attempt& job : run_.history.attempts) {
    add_step(pending, pending_interval(job), 1);
    add_step(cpus, {job.start, job.end}, static_cast<double>(job.tres.cpus));
    add_step(memory, {job.start, job.end}, static_cast<double>(job.tres.memory.value));
    add_step(gpus, {job.start, job.end}, static_cast<double>(job.tres.gpus));
  }
  for (const Interruption& stop : run_.history.interruptions) {
    const Attempt& job = attempt(stop.attempt);
    if (stop.suspended)
      add_step(cpus, {stop.when.from, std::min(stop.when.to, job.end)}, -static_cast<double>(job.tres.cpus));
  }
  curves_ = {StepCurve(std::move(cpus)), StepCurve(std::move(memory)), StepCurve(std::move(gpus)),
             StepCurve(std::move(pending))};
}

void Playback::list_moments() {
  const History& history = run_.history;
  const auto add = [&](Interval when) { moments_.insert(moments_.end(), {when.from, when.to}); };
  for (const Attempt& job : history.attempts) {
    moments_.push_back(job.submit);
    add({job.start, job.end});
  }
  const Seconds first = moments_.empty() ? Seconds{} : *std::min_element(moments_.begin(), moments_.end());
  for (const Interruption& interruption : history.interruptions) add(interruption.when);
  for (const Outage& outage : history.outages) add(outage.when);
  for (const Reservation& reservation : history.reservations) add(reservation.when);

  span_.from = first < Seconds{} ? first : day * std::floor(first / day);
  span_.to = std::max(run_.end, span_.from + Seconds{1});
  std::erase_if(moments_, [&](Seconds moment) { return moment > span_.to; });
  std::sort(moments_.begin(), moments_.end());
  moments_.erase(std::unique(moments_.begin(), moments_.end()), moments_.end());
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
  const auto next = std::upper_bound(moments_.begin(), moments_.end(), after);
  return next == moments_.end() ? never : *next;
}

}  // namespace twinrack
