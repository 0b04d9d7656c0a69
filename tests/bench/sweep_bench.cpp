// Times a sweep of 200 variants of a month of Phoebe, on one worker and on two. The yardstick is one `twinrack run` of
// its baseline, and the sweep on one worker is the yardstick of the sweep on two.
#include <fmt/core.h>

#include "tests/bench/cost.hpp"
#include "tests/support/test_files.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

constexpr Seconds most_on_two_cores{60};
constexpr double least_speed_up = 1.8;

constexpr std::string_view month_of_phoebe = R"(
platform: phoebe
workload: {duration: 30d, jobs: 10000, load: 0.85}
replicas: 1
vary:
  nodes.n.count: {from: 18, to: 37}
  slurm.PriorityWeightAge: {from: 1000, to: 10000, step: 1000}
)";

/// False if a target is missed.
bool time_sweep(const char* jobs, const std::string& setting) {
  const Scratch scratch;
  const std::string study = scratch.write("month.yaml", month_of_phoebe);
  const auto sweep = [&](const char* workers) {
    return cost_of({built_twinrack(), "sweep", study, "--set", setting, "--workers", workers, "--out",
                    scratch.path(workers)})
        .wall;
  };
  const Seconds run = cost_of({built_twinrack(), "run", study, "--set", setting}).wall;
  const Seconds one = sweep("1");
  const Seconds two = sweep("2");
  const Seconds again = sweep("2");
  const bool is_same = contents(scratch.path("1/result.json")) == contents(scratch.path("2/result.json"));
  const bool met = is_same && two <= most_on_two_cores && one / two >= least_speed_up;
  fmt::print("{:<18}{:>9.2f}{:>12.1f}{:>13.1f}{:>10.2f}{:>11.1f}  {}\n", jobs, run.value, one.value, two.value,
             one / two, again.value,
             met       ? "met"
             : is_same ? "MISSED"
                       : "RESULTS DIFFER");
  return met;
}

}  // namespace

int main() try {
  std::setbuf(stdout, nullptr);
  fmt::print("{:<18}{:>9}{:>12}{:>13}{:>10}{:>11}\n", "jobs", "a run s", "1 worker s", "2 workers s", "speed-up",
             "resumed s");
  const bool fixed = time_sweep("fixed runtimes", "workload.work=no");
  return time_sweep("described by work", "workload.work=yes") && fixed ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
