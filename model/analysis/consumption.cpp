#include "model/analysis/consumption.hpp"

#include <algorithm>
#include <bit>

namespace twinrack {

Draw draw_of(const Run& run, const Attempt& job) {
  Draw draw;
  const auto add = [](Power& total, Power one, double count) {
    total = {total.idle + one.idle * count, total.busy + one.busy * count};
  };
  for (const Share& share : run.history.shares_of(job)) {
    draw.cores += static_cast<double>(share.cores) * share.node_count;
    for (NodeId node = share.first_node; draw.known && node < share.first_node + share.node_count; ++node) {
      const NodeGroup& group = run.cluster.group_of(node);
      draw.known = group.figures.power.has_value();
      add(draw.of_cores, group.figures.power.value_or(Power{}), static_cast<double>(share.cores) / group.cores);
      add(draw.of_gpus, group.figures.gpu.power, std::popcount(share.gpus));
    }
  }
  return draw;
}

std::vector<Consumption> consumption_of(const Run& run, Period period) {
  const History& history = run.history;
  const auto has_power = [](const NodeGroup& group) { return group.figures.power.has_value(); };
  if (history.programs.empty() && std::ranges::none_of(run.cluster.groups, has_power)) return {};

  std::vector<Consumption> all(history.attempts.size());
  for (const ProgramRecord& program : history.programs) all[program.attempt].described = program.recorded == never;
  for (const Stint& stint : history.stints) {
    const double seconds = period.overlap(stint.when).value;
    all[stint.attempt].cores_used += seconds * stint.busy_cores;
    all[stint.attempt].gpus_used += seconds * stint.busy_gpus;
  }
  const std::vector<Seconds> suspended = time_suspended(history, period);
  for (std::size_t id = 0; id < all.size(); ++id) {
    const Attempt& job = history.attempts[id];
    Consumption& used = all[id];
    if (job.share_count == 0) {
      used = {};
      continue;
    }
    const Draw draw = draw_of(run, job);
    const Seconds held = period.overlap({job.start, job.end});
    const Seconds running = suspended.empty() ? held : held - suspended[id];
    const auto gpus = static_cast<double>(job.tres.gpus);
    used.cores_held = draw.cores * running.value;
    used.gpus_held = gpus * held.value;
    if (!used.described) {
      used.cores_used = used.cores_held;
      used.gpus_used = gpus * running.value;
    }
    if (!draw.known) continue;
    used.above_idle = draw.above_idle(used.cores_used, used.gpus_used, gpus) * Seconds{1};
    used.energy = draw.of_cores.idle * running + draw.of_gpus.idle * held + used.above_idle;
  }
  return all;
}

std::optional<Joules> cluster_energy(const Cluster& cluster, const std::vector<Consumption>& jobs, Period period) {
  Joules total;
  for (const Node& node : cluster.nodes) {
    const NodeGroup& group = cluster.groups[node.group];
    if (!group.figures.power) return std::nullopt;
    total += (group.figures.power->idle + group.figures.gpu.power.idle * group.gpu_count()) * period.length();
  }
  for (const Consumption& job : jobs) total += job.above_idle;
  return total;
}

}  // namespace twinrack
