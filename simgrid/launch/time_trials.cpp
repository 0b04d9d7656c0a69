#include "simgrid/launch/time_trials.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include <fmt/format.h>

#include "simgrid/launch/interference.hpp"
#include "simgrid/launch/native.hpp"

namespace twinrack {
namespace {

/// About twice what a run takes, with starting it. Runs are tried again only within this allowance.
constexpr std::chrono::milliseconds allowance_for_a_run{600};

TimedRun run_once(const Trial& trial, const std::vector<std::string>& hosts) {
  NativeOptions options{.timeout = minute * 2};
  if (trial.nodes > 1) options.hosts = hosts;
  const Interference others;
  const KernelResult result = run_native(trial.call, options);
  if (!result.failure.empty()) {
    throw std::runtime_error(fmt::format("{} failed on {}: {}", trial.call.name.str(),
                                         fmt::join(hosts.begin(), hosts.begin() + trial.nodes, " and "),
                                         result.failure));
  }
  // Slurm keeps others off an allocation's cores, and its tasks are not our children.
  if (std::getenv("SLURM_JOB_ID") != nullptr) return {result.time};
  const int spare = std::max(0, usable_cpus() - trial.call.ranks * trial.call.threads / trial.nodes);
  return {result.time, std::max(0.0, others.cpus_taken() - spare)};
}

}  // namespace

std::vector<Trial> time_trials(std::vector<Trial> trials, int repeats, const std::vector<std::string>& hosts,
                               const RoundCallback& on_round) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + allowance_for_a_run * repeats * std::ssize(trials);
  std::vector<std::vector<TimedRun>> runs(trials.size());
  for (int round = 1;; ++round) {
    const auto is_due = [&](std::size_t i) {
      const auto undisturbed = std::ranges::count_if(runs[i], &TimedRun::is_undisturbed);
      // A slow machine gets all its runs, and a busy one at least two.
      return undisturbed < repeats && (Clock::now() < deadline || round <= 2 || undisturbed == std::ssize(runs[i]));
    };
    std::vector<std::size_t> due;
    for (std::size_t i = 0; i < trials.size(); ++i) {
      if (is_due(i)) due.push_back(i);
    }
    if (due.empty()) break;
    on_round(round, static_cast<int>(due.size()));
    for (const std::size_t i : due) {
      if (is_due(i)) runs[i].push_back(run_once(trials[i], hosts));
    }
  }
  for (std::size_t i = 0; i < trials.size(); ++i) trials[i].keep_undisturbed(std::move(runs[i]));
  return trials;
}

}  // namespace twinrack
