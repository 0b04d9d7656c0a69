#pragma once

#include "model/workload/generator.hpp"
#include "model/workload/node_pool.hpp"
#include "model/workload/random.hpp"

namespace twinrack {

/// A job script that one user submits again and again.
struct Habit {
  Job job;           ///< All but its times and outcome.
  double width = 0;  ///< The nodes that one job takes from others; less than 1 for a part of a node.
  Seconds usual_runtime;
  double padding = 1;  ///< The time limit over the usual runtime, before it is rounded up.
  Seconds longest_limit;
  int array_tasks = 0;  ///< The most in one array; 0 if it is not an array.
};

/// Whether jobs of a class make sense within an allowance.
bool suits(JobClass kind, const Allowance& most, const NodePool& pool, const Cluster& cluster);

Habit draw_habit(JobClass kind, Symbol user, const Allowance& most, const NodePool& pool, const Cluster& cluster,
                 Random& random);

enum class Fate : std::uint8_t { Completes, Fails, RunsOutOfMemory, RunsOutOfTime };

/// Gives a job a round time limit, and the runtime and outcome that make it meet its fate after about `runtime`.
/// `time_scale` is how much all the habit's times have been stretched.
void set_times(Job& job, const Habit& habit, Seconds runtime, double time_scale, Fate fate);

}  // namespace twinrack
