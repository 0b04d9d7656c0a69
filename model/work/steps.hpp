#pragma once

#include <cstdint>
#include <vector>

#include "model/scheduler/history.hpp"
#include "model/work/layout.hpp"
#include "model/work/work.hpp"

namespace twinrack {

/// In place of a NodeId.
inline constexpr NodeId login_node = -1;

/// Bytes through something that other jobs may use too.
struct Flow {
  enum class Through : std::uint8_t { Memory, Scratch, Network, FromStorage, ToStorage, LoginCores };

  Through through = Through::Memory;
  NodeId node = 0;
  NodeId peer = 0;      ///< For Network. For LoginCores, which login node.
  Bytes amount;         ///< For Scratch, in bytes read: a byte written counts as the time that it takes.
                        ///< For LoginCores, flops stand in for bytes here and below.
  BytesPerSecond most;  ///< For Memory: what its cores can draw.
  int weight = 1;       ///< For Memory: its cores. They set its share when the bus is full.
};

/// A program's iterations are folded, so that it does each kind of thing once, in turn.
struct Step {
  Activity activity = Activity::Compute;
  Seconds alone;            ///< On a cluster that runs nothing else.
  std::vector<Flow> flows;  ///< All at once. With none, no other job can slow the step.
  double busy_cores = 0;    ///< On average over the step, and over all nodes.
  int busy_gpus = 0;
};

/// Steps that take no time are left out.
std::vector<Step> steps_of(const Work& work, const Cluster& cluster, const NodeUses& uses);

/// The same on a login node, whose cores are shared. Only computing and shared storage count there. All login nodes
/// reach the storage through one link.
std::vector<Step> login_steps_of(const Work& work, const Cluster& cluster, int login = 0);

/// The runtime on a cluster that runs nothing else.
Seconds total_time(const std::vector<Step>& steps);
Seconds time_alone(const Work& work, const Cluster& cluster, const NodeUses& uses);

/// How many cores' worth `threads` threads get out of `cores` cores.
double effective_cores(double threads, int cores, const NodeGroup& group);

}  // namespace twinrack
