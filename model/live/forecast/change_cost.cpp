#include "model/live/forecast/change_cost.hpp"

#include <map>
#include <set>

#include "model/scheduler/placement/books.hpp"

namespace twinrack::live {
namespace {

struct Course {
  std::vector<Seconds> starts;  ///< Of the snapshot's jobs.
  StepCurve cpus, gpus;
  Seconds busy_until, nodes_empty;
  int interrupted = 0;
};

/// When each node leaves service by an action that the snapshot does not have.
std::map<NodeId, Seconds> nodes_taken(const Scene& snapshot, const Scene& changed) {
  std::set<std::string> out_already;
  for (const TimedAction& timed : snapshot.actions) {
    if (const auto* const change = std::get_if<ChangeNodes>(&timed.action)) {
      for (const NodeId node : change->nodes) out_already.insert(snapshot.cluster.nodes[node].name);
    }
  }
  std::map<NodeId, Seconds> taken;
  for (const TimedAction& timed : changed.actions) {
    const auto* const change = std::get_if<ChangeNodes>(&timed.action);
    if (change == nullptr || change->health == NodeHealth::Up) continue;
    for (const NodeId node : change->nodes) {
      if (!out_already.contains(changed.cluster.nodes[node].name)) taken.try_emplace(node, timed.at);
    }
  }
  return taken;
}

Course course_of(const Run& run, const Scene& scene, const std::map<NodeId, Seconds>& taken) {
  Course course{.cpus = allocated(run, &Tres::cpus), .gpus = allocated(run, &Tres::gpus)};
  for (std::size_t job = 0; job < scene.workload.jobs.size(); ++job) {
    if (scene.workload.jobs[job].seen.at != never) course.starts.push_back(run.history.attempts[job].start);
  }
  for (const auto& [node, at] : taken) course.nodes_empty = std::max(course.nodes_empty, at);
  for (const Attempt& attempt : run.history.attempts) {
    if (!attempt.started()) continue;
    course.busy_until = std::max(course.busy_until, attempt.end);
    const JobState state = attempt.state;
    if (state == JobState::NodeFail || state == JobState::Preempted || state == JobState::Requeued ||
        state == JobState::Cancelled)
      ++course.interrupted;
    for (const Share& share : run.history.shares_of(attempt)) {
      for (auto node = taken.lower_bound(share.first_node); node != taken.end() && node->first < end_node(share);
           ++node) {
        if (attempt.start <= node->second) course.nodes_empty = std::max(course.nodes_empty, attempt.end);
      }
    }
  }
  return course;
}

struct Difference {
  double delayed = 0, advanced = 0, stranded = 0, interrupted = 0, cpu_hours = 0, gpu_hours = 0;
  Seconds added_wait, longest_delay, nodes_empty;
};

Difference difference_of(const Course& before, const Course& after, Seconds horizon) {
  Difference difference{.interrupted = static_cast<double>(std::max(0, after.interrupted - before.interrupted)),
                        .nodes_empty = after.nodes_empty};
  for (std::size_t job = 0; job < std::min(before.starts.size(), after.starts.size()); ++job) {
    const Seconds was = before.starts[job];
    const Seconds is = after.starts[job];
    difference.stranded += was <= horizon && is > horizon ? 1 : 0;
    difference.advanced += is <= horizon && is + minute < was ? 1 : 0;
    if (was > horizon || is > horizon) continue;
    difference.delayed += is > was + minute ? 1 : 0;
    difference.added_wait += is - was;
    difference.longest_delay = std::max(difference.longest_delay, is - was);
  }
  if (const Interval busy{{}, std::min(before.busy_until, horizon)}; busy.to > Seconds{}) {
    const auto hours_lost = [&](StepCurve Course::*curve) {
      return ((before.*curve).means(busy, 1).front() - (after.*curve).means(busy, 1).front()) * (busy.to / hour);
    };
    difference.cpu_hours = hours_lost(&Course::cpus);
    difference.gpu_hours = hours_lost(&Course::gpus);
  }
  return difference;
}

}  // namespace

ChangeCost cost_of_change(const Scene& snapshot, const Scene& changed, const Habits& habits, const Effort& effort) {
  const std::map<NodeId, Seconds> taken = nodes_taken(snapshot, changed);
  ChangeCost cost{.takes_nodes = !taken.empty()};
  std::vector<Course> before;
  std::vector<Course> after;
  cost.horizon =
      play_futures(snapshot, habits, effort, [&](const Run& run) { before.push_back(course_of(run, snapshot, {})); });
  const Effort alike{cost.horizon, static_cast<int>(before.size()) - 1, effort.budget, effort.rough};
  cost.horizon = play_futures(changed, habits, alike, [&](const Run& run) {
    if (after.empty()) cost.refused_commands = run.history.refused_commands;
    after.push_back(course_of(run, changed, taken));
  });

  std::vector<Difference> differences;
  differences.reserve(after.size());
  for (std::size_t draw = 0; draw < after.size(); ++draw)
    differences.push_back(difference_of(before[draw], after[draw], cost.horizon));
  const auto over_draws = [&]<class Value>(Value Difference::*figure) {
    std::vector<Value> values(differences.size());
    std::ranges::transform(differences, values.begin(), figure);
    return estimate_of(std::move(values));
  };
  cost.delayed = over_draws(&Difference::delayed);
  cost.advanced = over_draws(&Difference::advanced);
  cost.stranded = over_draws(&Difference::stranded);
  cost.interrupted = over_draws(&Difference::interrupted);
  cost.added_wait = over_draws(&Difference::added_wait);
  cost.longest_delay = over_draws(&Difference::longest_delay);
  cost.cpu_hours = over_draws(&Difference::cpu_hours);
  cost.gpu_hours = over_draws(&Difference::gpu_hours);
  cost.nodes_empty = over_draws(&Difference::nodes_empty);
  return cost;
}

}  // namespace twinrack::live
