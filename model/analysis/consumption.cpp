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

ConsumptionMeter::ConsumptionMeter(const Run& run, Period period)
    : run_(run),
      period_(period),
      has_power_(std::ranges::any_of(run.cluster.groups,
                                     [](const NodeGroup& group) { return group.figures.power.has_value(); })),
      suspended_(time_suspended(run.history, period)) {
  const History& history = run.history;
  if (history.programs.empty()) return;
  work_.resize(history.attempts.size());
  for (const ProgramRecord& program : history.programs) work_[program.attempt].described = program.recorded == never;
  for (const Stint& stint : history.stints) {
    const double seconds = period.overlap(stint.when).value;
    work_[stint.attempt].cores_used += seconds * stint.busy_cores;
    work_[stint.attempt].gpus_used += seconds * stint.busy_gpus;
  }
}

Consumption ConsumptionMeter::at(AttemptId id) const {
  if (!has_power_ && work_.empty()) return {};
  const Attempt& job = run_.history.attempts[id];
  if (job.share_count == 0) return {};
  const Draw draw = draw_of(run_, job);
  const Seconds held = period_.overlap({job.start, job.end});
  const Seconds running = suspended_.empty() ? held : held - suspended_[id];
  const auto gpus = static_cast<double>(job.tres.gpus);
  const Work work =
      !work_.empty() && work_[id].described ? work_[id] : Work{draw.cores * running.value, gpus * running.value};
  Consumption used{draw.cores * running.value, work.cores_used, gpus * held.value, work.gpus_used, work.described};
  if (!draw.known) return used;
  used.above_idle = draw.above_idle(used.cores_used, used.gpus_used, gpus) * Seconds{1};
  used.energy = draw.of_cores.idle * running + draw.of_gpus.idle * held + used.above_idle;
  return used;
}

std::optional<Power> power_of(const Cluster& cluster) {
  Power total;
  for (const Node& node : cluster.nodes) {
    const NodeGroup& group = cluster.groups[node.group];
    if (!group.figures.power) return std::nullopt;
    total.idle += group.figures.power->idle + group.figures.gpu.power.idle * group.gpu_count();
    total.busy += group.figures.power->busy + group.figures.gpu.power.busy * group.gpu_count();
  }
  return total;
}

}  // namespace twinrack
