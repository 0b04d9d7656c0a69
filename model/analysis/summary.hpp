#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/analysis/period.hpp"
#include "model/analysis/statistics.hpp"
#include "model/run/run.hpp"

namespace twinrack {

/// Shorter runtimes count as this in the bounded slowdown. Ten seconds is the usual choice in the literature.
inline constexpr Seconds slowdown_bound{10};

struct ReasonCount {
  Symbol reason;
  std::int64_t jobs = 0;
};

/// The figures of a run; docs/runs.md defines them. A figure that there is nothing to take from is absent.
struct Summary {
  std::int64_t jobs_simulated = 0;
  std::int64_t jobs_left_out = 0;
  std::int64_t attempts = 0;
  std::array<std::int64_t, job_state_count> jobs_by_state{};    ///< Each job once, by its last attempt.
  std::vector<ReasonCount> pending_reasons, rejection_reasons;  ///< The commonest first.

  Period period;
  std::int64_t waits_counted = 0;
  std::int64_t backfilled = 0;  ///< Of `waits_counted`.
  std::optional<Statistics> wait;
  std::optional<double> mean_bounded_slowdown;
  /// Allocated, as fractions of the whole cluster over the period.
  std::optional<double> cpu_utilisation, memory_utilisation, gpu_utilisation;
  /// Over the jobs that are described by their work: used as a fraction of allocated, and the part of their runtime
  /// that they lost to each other.
  std::optional<double> cpu_efficiency, memory_efficiency, gpu_efficiency, contention;
  std::optional<Joules> energy;
  std::vector<ProgramRecord> in_the_loop;

  std::int64_t jobs_read() const { return jobs_simulated + jobs_left_out; }
  std::int64_t jobs_in(JobState state) const { return jobs_by_state.at(static_cast<std::size_t>(state)); }
};

Summary summarise(const Run& run);

std::int64_t total_jobs(const std::vector<LeftOut>& left_out);

}  // namespace twinrack
