#include "model/demand/failures.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "model/demand/named_draw.hpp"
#include "model/workload/random.hpp"

namespace twinrack {
namespace {

constexpr int most_failures = 1'000'000;

/// When the last job would end if none had to wait.
Seconds last_work(const Workload& workload) {
  Seconds last;
  for (const Job& job : workload.jobs) {
    const Seconds runtime = expected_runtime(job);
    last = std::max(last, std::max(job.submit, job.begin) + (runtime == never ? Seconds{} : runtime));
  }
  return last;
}

/// By node, when the scene itself has it down or drained.
std::vector<std::vector<Interval>> planned_outages(const Scene& scene) {
  std::vector<std::vector<Interval>> outages(scene.cluster.nodes.size());
  for (std::size_t node = 0; node < outages.size(); ++node) {
    if (scene.cluster.nodes[node].starts_down) outages[node].push_back({});
  }
  for (const TimedAction& timed : scene.actions) {
    const auto* const change = std::get_if<ChangeNodes>(&timed.action);
    if (change == nullptr) continue;
    for (const NodeId node : change->nodes) {
      const bool is_out = !outages[node].empty() && outages[node].back().to == never;
      if (is_out && change->health == NodeHealth::Up) outages[node].back().to = timed.at;
      if (!is_out && change->health != NodeHealth::Up) outages[node].push_back({timed.at});
    }
  }
  return outages;
}

}  // namespace

void add_node_failures(Scene& scene, Location where) {
  const DemandMode& mode = scene.workload.demand;
  const Seconds until = last_work(scene.workload);
  const double expected = until / (mode.node_mtbf + mode.node_repair) * static_cast<double>(scene.cluster.nodes.size());
  if (expected > most_failures) {
    throw InputError(where, fmt::format("nodes would fail more than {} times; `mtbf` is that of one node, such as 365d",
                                        fmt::group_digits(most_failures)));
  }
  const Symbol reason("random failure");
  const std::vector<std::vector<Interval>> planned = planned_outages(scene);
  for (NodeId node = 0; node < std::ssize(planned); ++node) {
    Random random(named_draw(scene.seed, scene.cluster.nodes[node].name, 0));
    for (Interval down{{}, {}};;) {
      // Whole seconds, since libraries differ in the last bit of a logarithm.
      down.from = down.to + Seconds{1 + std::floor(-std::log1p(-random.unit()) * mode.node_mtbf.value)};
      down.to = down.from + mode.node_repair;
      if (down.from >= until) break;
      const auto meets = [&](Interval outage) { return outage.from <= down.to && down.from <= outage.to; };
      if (std::ranges::any_of(planned[node], meets)) continue;
      scene.actions.push_back({down.from, ChangeNodes{{node}, NodeHealth::Down, reason}, {}});
      scene.actions.push_back({down.to, ChangeNodes{{node}, NodeHealth::Up, {}}, {}});
    }
  }
  std::ranges::stable_sort(scene.actions, {}, [](const TimedAction& action) { return action.at.value; });
}

}  // namespace twinrack
