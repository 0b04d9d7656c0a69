#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/commands/scripts/script.hpp"
#include "model/commands/twin/cluster_state.hpp"
#include "model/work/steps.hpp"

namespace twinrack {

/// A job that has its nodes.
struct Allocation {
  const Cluster& cluster;
  const Attempt& attempt;
  const ResourceRequest& asked;
  std::span<const Share> shares;  ///< Empty on a login node.

  int tasks() const;
  /// SLURM_JOB_ID and the rest.
  Environment variables() const;
};

/// One reading of a script by a job.
struct ScriptReading {
  std::shared_ptr<const Script> script;
  Seconds began;
  std::optional<Bytes> home_free;
  std::vector<Seconds> step_ends;  ///< So far.
};

/// What a script does. Its steps are known when it begins; the rest holds only what has happened by the last step's
/// end.
struct Performance {
  std::vector<Step> steps;
  std::vector<double> busy_cpus;  ///< In each step.
  int exit_code = 0;
  bool exits = false, runs_out_of_memory = false;
  Symbol failure;
  Mebibytes planned_peak;
  Bytes written_home;

  std::vector<Printed> printed;
  std::vector<StepRecord> job_steps;
  Mebibytes peak_memory;
  std::size_t effort = 0;  ///< Of reading it.
};

Performance perform(const ScriptReading& reading, const Allocation& allocation, Calendar calendar);

/// "slurm-%j.out" as "slurm-12.out".
std::string output_name(std::string_view pattern, const Allocation& allocation);

}  // namespace twinrack
