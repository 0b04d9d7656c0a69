// Times each command that works on a run or a study, and each view of the window up to a saved picture, at sizes that
// grow tenfold. A cell is CPU seconds and peak memory; the yardstick of a column is gzip on that run's jobs.csv.
// `scale_bench WORD` times only the inputs whose names hold the word.

#include <algorithm>
#include <cstdio>
#include <functional>

#include "tests/bench/cost.hpp"
#include "tests/bench/large_log.hpp"
#include "tests/support/test_files.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

/// For ten times the jobs. It leaves room for sorting and for caches, and none for a square.
constexpr double most_growth = 25;
/// Less is mostly the start of a process, and too little to divide by.
constexpr Seconds least_time{0.03};

using Rows = std::vector<std::pair<std::string, Command>>;

struct Input {
  std::string name;
  std::vector<int> sizes;
  std::function<Rows(const Scratch&, int jobs)> prepare;
};

/// Plays the scene, and gives what is to be timed on its run. `job` is one that waited long.
Rows rows_of_run(const Scratch& scratch, const std::string& scene, const std::string& job) {
  const std::string tool = built_twinrack(), run = scratch.path("run");
  cost_of({tool, "run", scratch.write("scene.yaml", scene), "--out", run});
  const auto window = [&](const std::string& view, const std::string& option = "--panel=none") {
    return Command{tool + "-gui",        run, "--view", view, option, "--size=1920x1080", "--screenshot",
                   scratch.path("a.png")};
  };
  Rows rows{{"yardstick: gzip -1", {"gzip", "-1c", run + "/jobs.csv"}},
            {"inspect", {tool, "inspect", run}},
            {"explain", {tool, "explain", run, job}},
            {"diagnose", {tool, "diagnose", run}},
            {"report", {tool, "report", run, "--out", scratch.path("a.html")}}};
  for (const std::string view : {"cluster", "timeline", "charts", "jobs", "studies"})
    rows.emplace_back("window: " + view, window(view));
  rows.emplace_back("window: hardware, inspector", window("hardware", "--select=" + job));
  return rows;
}

Rows rows_of_log(const Scratch& scratch, int jobs, double pace) {
  write_large_log(scratch.path("log.swf"), jobs, pace);
  return rows_of_run(scratch, "workload: log.swf\npolicy: fcfs\n", std::to_string(jobs));
}

Rows rows_of_array(const Scratch& scratch, int jobs) {
  return rows_of_run(scratch,
                     fmt::format("platform: phoebe\nset: {{slurm.MaxArraySize: {1}}}\n"
                                 "jobs: [{{sbatch: --array=1-{0} -c 4 -t 20, runs: 10min}}]\n",
                                 jobs, jobs + 1),
                     fmt::format("1_{}", jobs));
}

Rows rows_of_work(const Scratch& scratch, int jobs) {
  return rows_of_run(scratch, fmt::format("platform: phoebe\nworkload: {{jobs: {}, load: 0.8, work: yes}}\n", jobs),
                     std::to_string(jobs / 4));
}

/// These simulate, and their workers' time counts. The memory is that of the largest process.
Rows rows_of_studies(const Scratch& scratch, int jobs) {
  const std::string tool = built_twinrack();
  const std::string keys =
      fmt::format("platform: phoebe\npolicy: easy\nworkload: {{jobs: {}, load: 0.5, work: no}}\n", jobs);
  const std::string scene = scratch.write("scene.yaml", keys);
  const std::string study = scratch.write("study.yaml", keys + R"(replicas: 2
vary: {nodes.n.count: [22, 24]}
targets: [mean wait under 1 h]
prices: {items: {node: {nodes: n, price: 1, most: 1}}}
)");
  const std::string log = write_large_log(scratch.path("log.swf"), jobs);
  Rows rows{
      {"yardstick: run", {tool, "run", scene}},
      {"validate (the log)", {tool, "validate", "--workload", log, "--policy=fcfs"}},
      {"compare", {tool, "compare", scene, "--set=nodes.n.count=24", "--replicas=2"}},
      {"sweep", {tool, "sweep", study, "--out", scratch.path("sweep")}},
      {"window: compare",
       {tool + "-gui", scene, "--what-if=nodes.n.count=24", "--view=compare", "--screenshot", scratch.path("a.png")}}};
  // A plan takes some forty simulations.
  if (jobs <= 10'000) rows.push_back({"plan", {tool, "plan", study, "--out", scratch.path("plan")}});
  return rows;
}

/// False if something grew too fast.
bool time_input(const Input& input) {
  std::vector<std::pair<std::string, std::vector<Cost>>> table;
  fmt::print("\n{:<38}", input.name);
  for (const int jobs : input.sizes) {
    fmt::print("{:>19}", fmt::format("{} jobs", fmt::group_digits(jobs)));
    const Scratch scratch;
    std::size_t row = 0;
    for (const auto& [name, command] : input.prepare(scratch, jobs)) {
      if (row == table.size()) table.push_back({name, {}});
      table[row++].second.push_back(cost_of(command));
    }
  }
  fmt::print("{:>9}\n", "growth");
  bool met = true;
  for (const auto& [name, costs] : table) {
    std::string cells;
    for (const Cost& cost : costs) cells += fmt::format("{:>9.2f} s{:>5} MB", cost.cpu.value, cost.peak_mb);
    const double growth = costs.back().cpu / std::max(costs[costs.size() - 2].cpu, least_time);
    met &= growth <= most_growth;
    fmt::print("  {:<36}{:<{}}{:>9.1f}{}\n", name, cells, 19 * input.sizes.size(), growth,
               growth <= most_growth ? "" : "  TOO FAST");
  }
  return met;
}

}  // namespace

int main(int argc, char** argv) try {
  std::setbuf(stdout, nullptr);
  const auto log_at = [](double pace) {
    return [pace](const Scratch& scratch, int jobs) { return rows_of_log(scratch, jobs, pace); };
  };
  const std::vector<Input> inputs{{"A log on 10,000 nodes, fcfs", {10'000, 100'000, 1'000'000}, log_at(1)},
                                  {"The same with a deep queue", {10'000, 100'000}, log_at(3)},
                                  {"One array on Phoebe, slurm", {10'000, 100'000}, rows_of_array},
                                  {"Generated work on Phoebe, slurm", {10'000, 100'000}, rows_of_work},
                                  {"Studies of Phoebe, easy", {1'000, 10'000, 100'000}, rows_of_studies}};
  bool met = true;
  for (const Input& input : inputs) {
    if (argc == 1 || input.name.find(argv[1]) != std::string::npos) met &= time_input(input);
  }
  return met ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
