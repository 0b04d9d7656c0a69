// Times whole `twinrack run --out` processes. Absolute times drift from machine to machine, so the targets are ratios
// to `gzip -9` of the KTH log, which is timed in turn with each run.
#include <functional>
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

Command joined(Command first, const Command& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

Cost cost_of_run(const Command& options) {
  const test::Scratch scratch;
  return cost_of(joined({built_twinrack(), "run", "--out", scratch.path("run")}, options));
}

Cost cost_of_yardstick() {
  return cost_of({"gzip", "-9", "-c", test::test_data() / "corpus/swf/KTH-SP2-1996-2.1-cln.swf"});
}

double median(const std::vector<Seconds>& values) { return statistics_of(values)->median.value; }

/// False if the target is missed.
bool time_against_gzip(const char* policy, std::optional<double> target) {
  std::vector<Seconds> walls, yardsticks, wall_ratios, cpu_ratios;
  for (int i = 0; i < pairs; ++i) {
    const Cost gzip = cost_of_yardstick();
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

Command settings(std::initializer_list<std::string> all) {
  Command options;
  for (const std::string& setting : all) options.insert(options.end(), {"--set", setting});
  return options;
}

Cost time_once(std::string_view name, const char* policy, const Command& options, std::string_view target = {}) {
  const Cost gzip = cost_of_yardstick();
  const Cost cost = cost_of_run(joined(options, {"--policy", policy}));
  fmt::print("{:<46}{:<7}{:>8.2f}{:>8.2f}{:>9.1f}{:>9}  {}\n", name, policy, cost.wall.value, cost.cpu.value,
             cost.wall / gzip.wall, cost.peak_mb, target);
  return cost;
}

/// False if it takes more than the target.
bool time_against(std::string_view name, const Command& options, Seconds most, long most_mb) {
  const Cost cost = time_once(name, "slurm", options, fmt::format("target {} s, {} MB", most.value, most_mb));
  return cost.wall <= most && cost.peak_mb <= most_mb;
}

/// With ten times the jobs, quadratic growth would take a hundred times as long.
void time_growth(std::string_view name, const std::function<Command(int jobs)>& options_for, int jobs) {
  for (const char* policy : {"fcfs", "easy", "slurm"}) {
    for (const int count : {jobs / 10, jobs})
      time_once(fmt::format("{}: {} jobs", name, count), policy, options_for(count));
  }
}

Command generated(int jobs, double load, bool work) {
  return settings({fmt::format("workload.jobs={}", jobs), "workload.duration=", fmt::format("workload.load={}", load),
                   fmt::format("workload.work={}", work ? "yes" : "no")});
}

std::string burst_of_tasks(int tasks) {
  return fmt::format("platform: phoebe\njobs:\n- {{sbatch: --array=1-{} -c 8 -t 30, runs: 10min}}\n", tasks);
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

  fmt::print("\n{:<46}{:<7}{:>8}{:>8}{:>9}{:>9}\n", "one run each", "policy", "wall s", "CPU s", "gzips", "peak MB");
  time_once("the default scene", "slurm", {});
  const test::Scratch scratch;
  time_once("100,000 contending array tasks", "slurm", {scratch.write("arrays.yaml", contending_arrays(1'000))});
  time_once("100,000 generated work jobs", "slurm", generated(100'000, 0.85, true));
  all_met &= time_against("a million generated jobs", generated(1'000'000, 0.9, false), {20}, 500);
  time_growth(
      "a burst",
      [&](int tasks) {
        return joined({scratch.write("burst.yaml", burst_of_tasks(tasks))}, settings({"slurm.MaxArraySize=1000001"}));
      },
      1'000'000);
  time_growth(
      "twice the load", [](int jobs) { return generated(jobs, 2, false); }, 200'000);

  const std::filesystem::path corpus = test::test_data() / "corpus";
  const Command curie{"--workload", corpus / "swf/CEA-Curie-2011-2.1-cln.swf.gz"};
  time_once("Curie's log", "easy", curie);
  all_met &= time_against("Curie's log", curie, {30}, 1'000);
  for (const char* policy : {"easy", "slurm"}) {
    for (const char* log : {"LLNL-Atlas-2006-2.1-cln.swf.gz", "HPC2N-2002-2.2-cln.swf.gz"})
      time_once(log, policy, {"--workload", corpus / "swf" / log});
    for (const char* site : {"epcc-cirrus", "ub-hpc"})
      time_once(fmt::format("a generated week on {}", site), policy,
                {"--platform", corpus / "slurm-conf" / site / "slurm.conf"});
  }
  return all_met ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
