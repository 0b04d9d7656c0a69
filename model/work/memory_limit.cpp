#include "model/work/memory_limit.hpp"

#include <algorithm>

namespace twinrack {

void cut_short(std::vector<Step>& steps, Seconds time) {
  std::size_t kept = 0;
  for (; kept < steps.size() && time > Seconds{}; ++kept) {
    Step& step = steps[kept];
    const double part = std::min(1.0, time / step.alone);
    time -= step.alone;
    step.alone = step.alone * part;
    for (Flow& flow : step.flows) flow.amount = flow.amount * part;
  }
  steps.resize(kept);
}

double part_that_fits(Mebibytes peak, const NodeUses& uses, std::span<const Share> shares, const Cluster& cluster) {
  if (peak.value == 0) return 1;
  double threads = 0;
  for (const NodeUse& use : uses) threads += use.threads;
  double part = 1;
  auto share = shares.begin();
  for (const NodeUse& use : uses) {
    while (use.node >= share->first_node + share->node_count) ++share;
    const Mebibytes allowed = cluster.slurm.memory_is_consumable ? share->memory : cluster.group_of(use.node).memory;
    // A node of 1 MB is Slurm's way of saying that memory was never configured.
    if (cluster.group_of(use.node).memory.value == 1) continue;
    part =
        std::min(part, static_cast<double>(allowed.value) * threads / (static_cast<double>(peak.value) * use.threads));
  }
  return part;
}

}  // namespace twinrack
