#include "model/analysis/wait_causes.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "model/analysis/obstacles.hpp"
#include "model/analysis/shown_waits.hpp"
#include "model/analysis/wording.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack {
namespace {

bool is_about_room(Reason reason) {
  return reason == Reason::Resources || reason == Reason::Priority || reason == Reason::ReqNodeNotAvail;
}

std::string were_free(std::int64_t count, std::string_view noun) {
  return count == 0 ? fmt::format("no {} was free", noun)
                    : fmt::format("{} {} free", counted(count, noun), count == 1 ? "was" : "were");
}

/// The kind and headline of a reason that is not about room.
Cause cause_named_by(Reason reason) {
  switch (reason) {
    case Reason::Limit: return {"limit", "because of a limit of its user, account or QOS"};
    case Reason::JobArrayTaskLimit: return {"limit", "for other tasks of its array"};
    case Reason::Reservation: return {"reservation", "for its reservation"};
    case Reason::Dependency:
    case Reason::DependencyNeverSatisfied: return {"dependency", "for a job that it depends on"};
    case Reason::BeginTime: return {"rule", "for its earliest start"};
    case Reason::JobHeldUser:
    case Reason::JobHeldAdmin: return {"rule", "because of a hold"};
    case Reason::CancelledInLog: return {"rule", "as the log records"};
    case Reason::None: return {"cycle", "for the scheduler's next pass"};
    default: return {"rule", "because of its partition's rules"};
  }
}

class CauseFinder {
public:
  CauseFinder(const Playback& playback, AttemptId attempt)
      : playback_(playback), run_(playback.run()), id_(attempt), job_(playback.attempt(attempt)) {}

  std::vector<Cause> causes(const Wait& wait, Interval when) {
    if (!is_about_room(wait.reason)) return {as_recorded(wait, when)};
    if (!obstacles_) obstacles_.emplace(playback_, id_);
    const Interval finite{when.from, std::min(when.to, std::max(run_.end, when.from) + Seconds{1})};
    std::map<Obstacle, std::pair<Seconds, Interval>> totals;
    for (ObstacleFinder::Spell spell : obstacles_->spells(finite)) {
      if (spell.when.to == finite.to) spell.when.to = when.to;
      auto& [total, longest] = totals.try_emplace(spell.obstacle, Seconds{}, spell.when).first->second;
      total += spell.when.to - spell.when.from;
      if (spell.when.to - spell.when.from > longest.to - longest.from) longest = spell.when;
    }
    std::vector<Cause> found;
    for (const auto& [obstacle, time] : totals) {
      Cause& cause = found.emplace_back(cause_during(wait, time.second));
      cause.duration = time.first;
    }
    std::ranges::stable_sort(found, std::greater(), &Cause::duration);
    if (!found.empty()) name_overtakers(when, found.front());
    return found;
  }

private:
  /// Backfill is left out, as it may delay no job that it has planned for.
  void name_overtakers(Interval when, Cause& cause) const {
    const auto suits = [&](const Share& share) {
      return obstacles_->shape().nodes.any_in(share.first_node, end_node(share));
    };
    std::vector<AttemptId> later;
    bool all_by_tier = true;
    for (const Playback::Event& start : playback_.starts(when)) {
      const Attempt& other = playback_.attempt(start.attempt);
      if (other.submit <= job_.submit || other.started_by != StartedBy::MainPass ||
          std::ranges::none_of(run_.history.shares_of(other), suits))
        continue;
      later.push_back(start.attempt);
      all_by_tier = all_by_tier && playback_.tier_of(start.attempt) > playback_.tier_of(id_);
    }
    if (later.empty()) return;
    std::ranges::stable_sort(later, std::greater(), [&](AttemptId id) {
      const Attempt& other = playback_.attempt(id);
      return (std::min(other.end, when.to) - other.start) * static_cast<double>(other.tres.cpus);
    });
    cause.text += fmt::format(" It was overtaken by {}, submitted later{}.", some_jobs_text(run_, later),
                              all_by_tier ? " to a partition of a higher PriorityTier" : "");
    const std::set<AttemptId> named(cause.blockers.begin(), cause.blockers.end());
    std::ranges::copy_if(later, std::back_inserter(cause.blockers), [&](AttemptId id) { return !named.contains(id); });
  }

  Cause as_recorded(const Wait& wait, Interval when) const {
    Cause cause = cause_named_by(wait.reason);
    cause.duration = when.to - when.from;
    std::string text(meaning(wait.reason));
    text[0] = static_cast<char>(std::toupper(text[0]));
    if (!wait.detail.empty()) text += ": " + one_line(wait.detail.str());
    const Partition* const partition = run_.cluster.find_partition(job_.partition);
    if (wait.reason == Reason::PartitionTimeLimit && partition != nullptr && partition->max_time < job_.time_limit) {
      text += fmt::format(": {} against {}", format_duration(job_.time_limit), format_duration(partition->max_time));
    }
    if (wait.reason == Reason::BeginTime && job_.number > 1) {
      return {"rule", "because it had just been requeued", cause.duration,
              "Slurm holds a requeued job for two minutes, until its old credential has expired."};
    }
    cause.text = text + '.';
    if (wait.blocker == no_attempt) return cause;
    const Attempt& other = playback_.attempt(wait.blocker);
    cause.blockers = {wait.blocker};
    cause.text += fmt::format(
        " It waited for {}, which {}.", job_text(other),
        other.end == never ? "never ended"
                           : fmt::format("ended as {} at {}", to_string(other.state), moment_text(run_, other.end)));
    return cause;
  }

  Cause cause_during(const Wait& wait, Interval spell) {
    const Situation situation = obstacles_->situation_at(spell.from);
    Cause cause = situation.obstacle == Obstacle::None ? held_back(wait, spell, situation) : lack(situation);
    cause.text = fmt::format("At {}, {}.", moment_text(run_, spell.from), cause.text);
    if (situation.holders.empty()) return cause;

    cause.blockers = situation.holders;
    cause.text += fmt::format(" {} held by {}.",
                              situation.obstacle == Obstacle::Memory ? "The memory was"
                              : situation.obstacle == Obstacle::Gpus ? "The GPUs were"
                                                                     : "The CPUs were",
                              some_jobs_text(run_, situation.holders));
    if (const AttemptId head = head_of_queue(wait, spell.from); head != no_attempt) {
      cause.text += fmt::format(" The queue was led by {}.", job_text(playback_.attempt(head)));
    }
    return cause;
  }

  Cause lack(const Situation& situation) const {
    const Shape& shape = obstacles_->shape();
    const std::string cpus = were_free(situation.free.cpus, "CPU");
    switch (situation.obstacle) {
      case Obstacle::Cpus:
        return {"cpus",
                "for CPUs",
                {},
                fmt::format("it needed {} and {} on the nodes that suit it", counted(shape.least.cpus, "CPU"), cpus)};
      case Obstacle::Gpus:
        return {
            "gpus",
            "for GPUs",
            {},
            situation.free.gpus < shape.least.gpus
                ? fmt::format("{}, but it needed {} and {}", cpus, counted(shape.least.gpus, "GPU"),
                              were_free(situation.free.gpus, "GPU"))
                : fmt::format("{} and {}, but not together as it needs them: the most on one node was {}", cpus,
                              were_free(situation.free.gpus, "GPU"), counted(situation.most_on_a_node.gpus, "GPU"))};
      case Obstacle::Memory:
        return {"memory",
                "for memory, while CPUs were idle",
                {},
                fmt::format(
                    "{}, but not with the {} of memory that it needed on {}. The most beside enough free CPUs was {}",
                    cpus, format_memory(shape.least.memory), counted(shape.least.nodes, "node"),
                    format_memory(situation.most_on_a_node.memory))};
      case Obstacle::Scattered:
        return {"scattered",
                "because the free CPUs were scattered over the nodes",
                {},
                cpus + ", but " + layout_text(situation)};
      case Obstacle::Outage: {
        const std::vector<NodeId>& nodes = situation.out_of_service;
        if (nodes.empty())
          return {"reservation", "for its reservation", {}, "its reservation had too few nodes for it"};
        return {"outage",
                "for nodes that were down or drained",
                {},
                fmt::format("it had too few nodes without {}, which {} down or drained",
                            one_line(hostlist_of(run_.cluster, nodes)), nodes.size() == 1 ? "was" : "were")};
      }
      case Obstacle::Reserved: {
        const Reservation& reserved = run_.history.reservations[situation.reservation];
        return {"reservation",
                "because of a reservation",
                {},
                fmt::format("{}, but within its time limit it would have met the reservation {}, from {}{}", cpus,
                            one_line(reserved.name.str()), moment_text(run_, reserved.when.from),
                            reserved.when.to == never ? "" : " to " + moment_text(run_, reserved.when.to))};
      }
      default:
        return {"exclusive_user",
                "for nodes kept for one user",
                {},
                cpus + ", but on nodes that it may not share with another user's jobs"};
    }
  }

  std::string layout_text(const Situation& situation) const {
    const Shape& shape = obstacles_->shape();
    if (!shape.required.empty()) return "too few of them on the nodes that it named";
    const std::string idle =
        situation.free.nodes == 0
            ? "none was idle"
            : fmt::format("{} idle",
                          situation.free.nodes == 1 ? "1 was" : fmt::format("{} were", situation.free.nodes));
    if (shape.whole_nodes)
      return fmt::format("it needed {} to itself and {}", counted(shape.least.nodes, "node"), idle);
    if (situation.most_on_a_node.cpus < shape.node_min_cpus) {
      return fmt::format("it needed {} on one node and the most was {}", shape.node_min_cpus,
                         situation.most_on_a_node.cpus);
    }
    return fmt::format("not in the layout that it asked for: {} on {}{}, with at least {} on each",
                       counted(shape.least.cpus, "CPU"), counted(shape.least.nodes, "node"),
                       shape.contiguous ? " in a row" : "", shape.node_min_cpus);
  }

  /// The job fitted, so the policy kept it waiting.
  Cause held_back(const Wait& wait, Interval spell, const Situation& situation) const {
    const SchedulerSettings& settings = run_.cluster.slurm.scheduler;
    const bool is_slurm = run_.policy == Policy::Slurm;
    const std::string room = were_free(situation.free.cpus, "CPU") + " and it would have fitted, but ";
    const AttemptId leader = head_of_queue(wait, spell.from);
    const bool backfills = is_slurm ? settings.backfill : run_.policy != Policy::Fcfs;
    const bool before_a_cycle =
        is_slurm && backfills && spell.to == job_.start && spell.to - spell.from <= settings.bf_interval;
    if (before_a_cycle) {
      return {"cycle",
              "for the next backfill cycle",
              {},
              room + "backfill runs only every " + format_duration(settings.bf_interval)};
    }
    if (leader == no_attempt)
      return {"cycle", "for the scheduler's next pass", {}, room + "the scheduler had not yet given it the nodes"};

    const Attempt& head = playback_.attempt(leader);
    if (!backfills) {
      return {"order",
              "behind other jobs, while it would have fitted",
              {},
              fmt::format("{}without backfill it may not overtake {}", room, job_text(head)),
              {leader}};
    }
    if (const std::string cap = backfill_cap(spell.from); is_slurm && !cap.empty()) {
      return {"backfill_depth", "beyond the reach of backfill, while it would have fitted", {}, room + cap, {leader}};
    }
    return {"kept_for_others",
            "while nodes stood idle for jobs ahead of it",
            {},
            fmt::format("{}{} it might have delayed a job ahead of it. The queue was led by {}{}. A shorter time limit "
                        "might have let backfill start it",
                        room,
                        job_.time_limit == never ? "with no time limit"
                                                 : "in its time limit of " + format_duration(job_.time_limit),
                        job_text(head), head.started() ? ", which started at " + moment_text(run_, head.start) : ""),
            {leader}};
  }

  /// The setting that ends a backfill cycle before it reaches the job, if one does.
  std::string backfill_cap(Seconds moment) const {
    const SchedulerSettings& settings = run_.cluster.slurm.scheduler;
    std::set<std::int64_t> all, of_user;
    for (const AttemptId id : playback_.queue_at(moment)) {
      if (id == id_) break;
      if (!is_about_room(playback_.wait_at(id, moment).reason)) continue;
      const Attempt& other = playback_.attempt(id);
      all.insert(other.id.number);
      if (other.user == job_.user) of_user.insert(other.id.number);
    }
    for (const auto& [name, cap, count] : {std::tuple{"bf_max_job_test", settings.bf_max_job_test, all.size()},
                                           {"bf_max_job_user", settings.bf_max_job_user, of_user.size()}}) {
      if (std::cmp_greater_equal(count, cap))
        return fmt::format("backfill stopped before reaching it, at {}={}", name, cap);
    }
    return {};
  }

  /// The job that waits for Resources on some of its nodes, unless it is itself that job.
  AttemptId head_of_queue(const Wait& wait, Seconds moment) const {
    if (wait.reason != Reason::Priority) return no_attempt;
    std::set<std::string> rivals;
    for (const Partition& partition : run_.cluster.partitions) {
      if (std::ranges::any_of(partition.nodes, [&](NodeId node) { return obstacles_->shape().nodes.contains(node); }))
        rivals.insert(partition.name.str());
    }
    for (const AttemptId other : playback_.queue_at(moment)) {
      const Reason reason = playback_.wait_at(other, moment).reason;
      if ((reason == Reason::Resources || reason == Reason::ReqNodeNotAvail) &&
          rivals.contains(playback_.attempt(other).partition.str()))
        return other;
    }
    return wait.blocker;
  }

  const Playback& playback_;
  const Run& run_;
  AttemptId id_;
  const Attempt& job_;
  std::optional<ObstacleFinder> obstacles_;
};

}  // namespace

std::vector<Stretch> explain_wait(const Playback& playback, AttemptId attempt) {
  const Seconds end = pending_interval(playback.attempt(attempt)).to;
  const std::vector<Wait> waits = shown_waits(playback, attempt);
  CauseFinder finder(playback, attempt);
  std::vector<Stretch> stretches;
  for (std::size_t i = 0; i < waits.size(); ++i) {
    const Interval when{waits[i].at, i + 1 < waits.size() ? std::min(waits[i + 1].at, end) : end};
    if (when.from < when.to) stretches.push_back({when, waits[i].code, finder.causes(waits[i], when)});
  }
  return stretches;
}

}  // namespace twinrack
