// Times whole `twinrack run --out` processes. Absolute times drift from machine to machine, so the targets are ratios
// to `gzip -9` of the KTH log, which is timed in turn with each run.
#include <stdexcept>
#include <vector>

#include <fmt/format.h>

#include "model/analysis/statistics.hpp"
#include "tests/bench/cost.hpp"
#include "tests/support/test_files.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

constexpr int pairs = 7;

Cost cost_of_run(const Command& options) {
  const test::Scratch scratch;
  Command command{built_twinrack(), "run", "--out", scratch.path("run")};
  command.insert(command.end(), options.begin(), options.end());
  return cost_of(command);
}

double median(const std::vector<Seconds>& values) { return statistics_of(values)->median.value; }

/// False if the target is missed.
bool time_against_gzip(const char* policy, std::optional<double> target) {
  std::vector<Seconds> walls, yardsticks, wall_ratios, cpu_ratios;
  for (int i = 0; i < pairs; ++i) {
    const Cost gzip = cost_of({"gzip", "-9", "-c", test::test_data() / "corpus/swf/KTH-SP2-1996-2.1-cln.swf"});
    const Cost run = cost_of_run({"--workload", test::test_data() / "peers/kth.swf", "--policy", policy});
    walls.push_back(run.wall);
    yardsticks.push_back(gzip.wall);
    wall_ratios.push_back(run.wall / gzip.wall.value);
    cpu_ratios.push_back(run.cpu / gzip.cpu.value);
  }
  const bool met = !target || median(wall_ratios) <= *target;
  fmt::print("{:<14}{:>9.3f}{:>9.3f}{:>11.3f}{:>12.3f}{}\n", policy, median(walls), median(yardsticks),
             median(cpu_ratios), median(wall_ratios),
             target ? fmt::format("{:>8}  {}", *target, met ? "met" : "MISSED") : "");
  return met;
}

void time_once(std::string_view name, std::string_view policy, Command options) {
  options.insert(options.end(), {"--policy", std::string(policy)});
  const Cost cost = cost_of_run(options);
  fmt::print("{:<34}{:<8}{:>9.3f}{:>9.3f}{:>9}\n", name, policy, cost.wall.value, cost.cpu.value, cost.peak_mb);
}

/// Arrays of a hundred tasks that share memory buses and storage, on a cluster that is about three quarters full.
std::string contending_arrays(int arrays) {
  std::string scene = "platform: phoebe\njobs:\n";
  for (int i = 0; i < arrays; ++i) {
    scene += fmt::format(
        "- {{at: {}s, user: u{}, sbatch: --array=1-100 -c {} -t 60, work: {{cpu: {}s, stream: {}GB, read: {}MB, write: "
        "50MB}}}}\n",
        40 * i, i % 20, 2 << i % 4, 60 + i * 37 % 540, 50 + i * 101 % 850, 100 + i * 53 % 800);
  }
  return scene;
}

}  // namespace

int main() try {
  if (test::test_data().empty()) throw std::runtime_error("set TWINRACK_TEST_DATA to the folder of peers/ and corpus/");
  std::setbuf(stdout, nullptr);
  fmt::print("kth.swf, medians of {} pairs\n", pairs);
  fmt::print("{:<14}{:>9}{:>9}{:>11}{:>12}{:>8}\n", "policy", "wall s", "gzip s", "CPU ratio", "wall ratio", "target");
  bool all_met = time_against_gzip("fcfs", std::nullopt);
  all_met &= time_against_gzip("easy", 0.128);
  all_met &= time_against_gzip("conservative", 0.5);
  all_met &= time_against_gzip("slurm", 1.28);

  fmt::print("\n{:<34}{:<8}{:>9}{:>9}{:>9}\n", "one run each", "policy", "wall s", "CPU s", "peak MB");
  time_once("the default scene", "slurm", {});
  const test::Scratch scratch;
  time_once("100,000 contending array tasks", "slurm", {scratch.write("arrays.yaml", contending_arrays(1'000))});
  for (const char* policy : {"fcfs", "easy", "slurm"}) {
    time_once("100,000 generated work jobs", policy, {"--set", "workload.jobs=100000", "--set", "workload.duration="});
  }
  for (const char* log :
       {"LLNL-Atlas-2006-2.1-cln.swf.gz", "HPC2N-2002-2.2-cln.swf.gz", "CEA-Curie-2011-2.1-cln.swf.gz"}) {
    for (const char* policy : {"easy", "slurm"}) {
      time_once(log, policy, {"--workload", test::test_data() / "corpus/swf" / log});
    }
  }
  return all_met ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
