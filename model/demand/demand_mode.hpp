#pragma once

#include <cstdint>
#include <string>

#include "model/base/units.hpp"

namespace twinrack {

/// What was done to a workload, and how its users behave. Results are labelled with it.
struct DemandMode {
  double growth = 1;
  std::string class_growth;  ///< For people: "GPU jobs x2". Empty if no class has a factor of its own.
  /// The k-th copy of a job has the job's id plus k times this. 0 if none was made.
  std::int64_t copy_stride = 0;

  bool users_wait = false;  ///< For their results, before they submit more.
  /// What came of that in a run: the jobs that were submitted late, and by how much in all.
  std::int64_t jobs_held_back = 0;
  Seconds time_held_back;

  Seconds node_mtbf = never, node_repair;

  bool is_resampled() const { return growth != 1 || !class_growth.empty(); }
  /// Whether the jobs come just as the log, the generator or the scene has them, on nodes that do not fail.
  bool is_plain() const { return !is_resampled() && !users_wait && node_mtbf == never; }
};

/// "all jobs x1.3, by resampling; users submit regardless of waits"
std::string demand_text(const DemandMode& mode);

}  // namespace twinrack
