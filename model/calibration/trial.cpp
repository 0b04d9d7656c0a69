#include "model/calibration/trial.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/work/kernels.hpp"
#include "model/work/steps.hpp"

namespace twinrack {
namespace {

std::vector<double> seconds_in(const std::vector<Seconds>& times) {
  std::vector<double> values(times.size());
  std::ranges::transform(times, values.begin(), &Seconds::value);
  return values;
}

}  // namespace

void Trial::keep_undisturbed(std::vector<TimedRun> runs) {
  std::ranges::stable_sort(runs, {}, &TimedRun::cpus_lost);
  for (const TimedRun& run : runs) {
    if (!run.is_undisturbed() && times.size() >= 2) break;
    disturbed = !run.is_undisturbed();
    times.push_back(run.time);
  }
}

Seconds Trial::median() const { return {median_of(seconds_in(times))}; }

double Trial::spread() const { return spread_of(seconds_in(times)); }

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

double spread_of(const std::vector<double>& values) {
  std::vector<double> gaps;
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) gaps.push_back(std::abs(values[i] - values[j]));
  }
  return gaps.empty() ? 0 : median_of(gaps) / median_of(values);
}

Seconds predicted_time(const Trial& trial, const Cluster& cluster) {
  const KernelCall& call = trial.call;
  std::vector<NodeId> nodes(trial.nodes);
  std::iota(nodes.begin(), nodes.end(), 0);
  const NodeUses uses = pack_ranks(cluster, nodes, call.ranks, call.threads, (call.ranks - 1) / trial.nodes + 1);
  return time_alone(work_of(call, cluster.group_of(0).figures), cluster, uses);
}

}  // namespace twinrack
