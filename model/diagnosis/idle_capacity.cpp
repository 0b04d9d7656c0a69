#include "model/diagnosis/idle_capacity.hpp"

#include <algorithm>
#include <numeric>

#include "model/diagnosis/idle_split.hpp"
#include "model/diagnosis/wait_split.hpp"

/// What is allocated, and how many jobs wait, is followed at every event. Causes take a look at every node and every
/// group of waiting jobs, so a large run gets as many looks as `effort` pays for, and keeps their proportions between
/// them.
namespace twinrack {
namespace {

constexpr double most_curve_steps = 50'000;

struct SweepEvent {
  enum class Kind : std::uint8_t { Job, LeavesQueue, Suspension, Outage, Reservation };
  Seconds at;
  int index = 0;
  Kind kind = Kind::Job;
  std::int8_t sign = 1;
};

std::vector<SweepEvent> sweep_events(const History& history) {
  using enum SweepEvent::Kind;
  std::vector<SweepEvent> events;
  events.reserve(history.attempts.size() * 2);
  const auto add = [&](SweepEvent::Kind kind, int index, Interval when) {
    if (when.to < when.from || when.from == never) return;
    events.push_back({when.from, index, kind, 1});
    if (when.to != never) events.push_back({when.to, index, kind, -1});
  };
  for (int i = 0; i < std::ssize(history.attempts); ++i) {
    const Attempt& job = history.attempts[i];
    job.started() ? add(Job, i, {job.start, job.end}) : add(LeavesQueue, i, {job.end});
  }
  for (int i = 0; i < std::ssize(history.interruptions); ++i) {
    const Interruption& stop = history.interruptions[i];
    if (stop.suspended)
      add(Suspension, i, {stop.when.from, std::min(stop.when.to, history.attempts[stop.attempt].end)});
  }
  for (int i = 0; i < std::ssize(history.outages); ++i) add(Outage, i, history.outages[i].when);
  for (int i = 0; i < std::ssize(history.reservations); ++i) add(Reservation, i, history.reservations[i].when);
  std::sort(events.begin(), events.end(), [](const SweepEvent& a, const SweepEvent& b) { return a.at < b.at; });
  return events;
}

/// Adds up one resource over time.
class Ledger {
public:
  Ledger(std::int64_t capacity, Period period, Seconds resolution) : period_(period), resolution_(resolution) {
    split_.capacity = static_cast<double>(capacity);
  }

  double idle(std::int64_t allocated) const { return split_.capacity - static_cast<double>(allocated); }
  bool knows_causes() const { return knows_causes_; }

  void set_causes(const PerIdleCause<>& idle) {
    const double total = std::accumulate(idle.begin(), idle.end(), 0.0);
    if (total <= 0) return;
    knows_causes_ = true;
    std::ranges::transform(idle, shares_.begin(), [&](double part) { return part / total; });
  }

  void pass(Interval when, std::int64_t allocated, bool is_quiet) {
    if (split_.capacity == 0) return;
    if (when.to - when.from >= resolution_) close_step(when.from);
    step_from_ = std::min(step_from_, when.from);
    const double length = (when.to - when.from).value;
    const double weight = period_.length() > Seconds{} ? period_.overlap(when) / period_.length() : 0;
    areas_.back() += static_cast<double>(allocated) * length;
    split_.mean_allocated += static_cast<double>(allocated) * weight;
    for (std::size_t cause = 0; cause < shares_.size(); ++cause) {
      const double share = !is_quiet ? shares_[cause] : IdleCause(cause) == IdleCause::NoDemand ? 1 : 0;
      areas_[cause] += idle(allocated) * share * length;
      split_.mean_idle[cause] += idle(allocated) * share * weight;
    }
    if (when.to - step_from_ >= resolution_) close_step(when.to);
  }

  CapacitySplit finish(Seconds end) {
    close_step(end);
    split_.allocated = StepCurve(std::move(changes_.back()));
    for (std::size_t cause = 0; cause < shares_.size(); ++cause)
      split_.idle[cause] = StepCurve(std::move(changes_[cause]));
    if (period_.length() <= Seconds{}) split_.mean_idle[IdleCause::NoDemand] = split_.capacity;
    return std::move(split_);
  }

private:
  static constexpr std::size_t curves = idle_causes.size() + 1;  ///< The last is of what is allocated.

  void close_step(Seconds end) {
    if (end <= step_from_) return;
    for (std::size_t curve = 0; curve < curves; ++curve) {
      const double level = std::exchange(areas_[curve], 0) / (end - step_from_).value;
      if (std::abs(level - levels_[curve]) < 1e-9) continue;
      changes_[curve].push_back({step_from_, level - std::exchange(levels_[curve], level)});
    }
    step_from_ = end;
  }

  Period period_;
  Seconds resolution_;
  CapacitySplit split_;
  PerIdleCause<> shares_{};
  bool knows_causes_ = false;
  Seconds step_from_ = never;
  std::array<double, curves> areas_{}, levels_{};
  std::array<std::vector<StepCurve::Change>, curves> changes_;
};

std::int64_t core_count(const Cluster& cluster) {
  std::int64_t cores = 0;
  for (const Node& node : cluster.nodes) cores += cluster.groups[node.group].cores;
  return cores;
}

class Sweep {
public:
  Sweep(const Run& run, double effort)
      : run_(run),
        period_(period_of(run)),
        events_(sweep_events(run.history)),
        span_{std::min({Seconds{}, period_.from, events_.empty() ? never : events_.front().at}),
              std::max(run.end, period_.to)},
        busy_time_(span_.to - std::min(period_.from, events_.empty() ? never : events_.front().at)),
        event_count_(static_cast<double>(events_.size() + run.history.waits.size() + 1)),
        effort_(effort),
        credit_(effort / 4),
        occupancy_(run),
        backlog_(run, period_),
        cores_(core_count(run.cluster), period_, resolution()),
        gpus_(run.cluster.capacity().gpus, period_, resolution()) {}

  IdleCapacity run() {
    const std::vector<Wait>& waits = run_.history.waits;
    auto event = events_.begin();
    auto wait = waits.begin();
    for (Seconds now = span_.from; now < span_.to;) {
      for (; wait != waits.end() && wait->at <= now; ++wait) backlog_.wait(*wait);
      for (; event != events_.end() && event->at <= now; ++event) apply(*event);
      const Seconds next =
          std::min({span_.to, wait != waits.end() ? wait->at : never, event != events_.end() ? event->at : never});
      pass({std::exchange(now, next), next});
    }
    book_waits();
    // The rest is time before the scheduler first looked at a job.
    double all_waits = 0;
    for (const Attempt& job : run_.history.attempts) {
      if (job.started() && period_.counts_wait_of(job)) all_waits += (job.start - job.submit).value;
    }
    if (const double rest = all_waits - waits_.total(); rest > all_waits * 1e-9)
      waits_.direct[WaitCause::Scheduler] += rest;
    return {cores_.finish(span_.to), gpus_.finish(span_.to), waits_, sampled_};
  }

private:
  Seconds resolution() const { return event_count_ > most_curve_steps ? busy_time_ / most_curve_steps : Seconds{}; }

  void apply(const SweepEvent& event) {
    using enum SweepEvent::Kind;
    const History& history = run_.history;
    switch (event.kind) {
      case Job: occupancy_.hold(history.attempts[event.index], event.sign); [[fallthrough]];
      case LeavesQueue: backlog_.leave(event.index); break;
      case Suspension: occupancy_.suspend(history.interruptions[event.index], event.sign); break;
      case Outage: occupancy_.take_out(history.outages[event.index], event.sign); break;
      case Reservation: occupancy_.reserve(history.reservations[event.index], event.sign); break;
    }
  }

  void pass(Interval when) {
    const double length = (when.to - when.from).value;
    const double earned = std::min(1.0, length / busy_time_.value) / 2 + 1 / event_count_ / 4;
    credit_ = std::min(credit_ + effort_ * earned, effort_ / 4);
    const bool is_quiet = backlog_.wanting().empty() && occupancy_.all_open();
    if (!is_quiet) {
      if (credit_ > 0 || lacks_causes()) {
        look(when.from);
      } else {
        sampled_ = true;
      }
    }
    cores_.pass(when, occupancy_.cores(), is_quiet);
    gpus_.pass(when, occupancy_.gpus(), is_quiet);
    waits_.direct[WaitCause::OwnTerms] += length * backlog_.counted_on_own_terms();
    unbooked_wait_ += length * backlog_.counted_for_room();
  }

  void book_waits() {
    if (unbooked_wait_ == 0) return;
    const double scale = std::exchange(unbooked_wait_, 0) / waiting_.total();
    const auto add = [&](PerWaitCause& sum, const PerWaitCause& jobs) {
      for (std::size_t cause = 0; cause < sum.size(); ++cause) sum[cause] += jobs[cause] * scale;
    };
    add(waits_.direct, waiting_.direct);
    add(waits_.indirect, waiting_.indirect);
    for (const auto& [partition, jobs] : waiting_.by_partition) add(waits_.by_partition[partition], jobs);
  }

  bool lacks_causes() const {
    return (!cores_.knows_causes() && cores_.idle(occupancy_.cores()) > 0) ||
           (!gpus_.knows_causes() && gpus_.idle(occupancy_.gpus()) > 0) ||
           (backlog_.counted_for_room() > 0 && waiting_.total() == 0);
  }

  void look(Seconds now) {
    const auto node_count = static_cast<double>(run_.cluster.nodes.size());
    const NodeSnapshot nodes = occupancy_.snapshot();
    const double for_each_group = 4 + node_count / 256 + static_cast<double>(run_.history.reservations.size()) / 2;
    double steps = 100 + node_count + for_each_group * static_cast<double>(backlog_.wanting().size());
    steps += backlog_.prepare(now, nodes.out_of_service) * (200 + node_count / 8);
    const IdleSplit idle = split_idle(run_, nodes, backlog_, steps);
    cores_.set_causes(idle.cores);
    gpus_.set_causes(idle.gpus);
    book_waits();
    if (backlog_.counted_for_room() > 0) waiting_ = split_waiting(backlog_, nodes.books, random_, steps);
    credit_ -= steps;
  }

  const Run& run_;
  Period period_;
  std::vector<SweepEvent> events_;
  Interval span_;
  Seconds busy_time_;  ///< The span, without the time before anything happens.
  double event_count_, effort_, credit_;
  Occupancy occupancy_;
  Backlog backlog_;
  Ledger cores_, gpus_;
  Random random_{1};
  WaitSplit waiting_;         ///< In jobs, at the last look.
  double unbooked_wait_ = 0;  ///< In job-seconds, since then.
  WaitSplit waits_;
  bool sampled_ = false;
};

}  // namespace

IdleCapacity idle_capacity(const Run& run, double effort) { return Sweep(run, effort).run(); }

}  // namespace twinrack
