// SimGrid aborts, or never returns, on what it does not expect. No input may get it there.
#include <random>

#include <fmt/format.h>

#include "tests/support/twinrack_process.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

constexpr std::string_view busy_scene = R"(
platform:
  nodes:
    n: {count: 3, cores: 4, memory: 8GB}
    e: {cores: 4, memory: 8GB, on_fabric: no}
  storage: {name: n1}
jobs:
- {sbatch: -N 3, work: {cpu: 1min, stream: 1e-300B, read: 1GB, scratch: {write: 1GB}, mpi: {pattern: halo, size: 1B}}}
- {sbatch: -N 4, work: {cpu: 1e-300s, stream: 100GB, write: 1GB, mpi: {pattern: alltoall, size: 1MB, count: 10}}}
- {on: login, work: {cpu: 1min, read: 1GB, threads: 100000000}}
events: [{at: 5s, do: scontrol suspend 1}, {at: 1e7s, do: scontrol resume 1}]
)";

}  // namespace

class ExtremesTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

  Finished run(std::string_view scene, const std::vector<std::string>& options = {}) const {
    scratch_.write("scene.yaml", scene);
    std::vector<std::string> arguments{"run", "scene.yaml", "--out", "out"};
    arguments.insert(arguments.end(), options.begin(), options.end());
    return run_twinrack(scratch_.path(), arguments);
  }

private slots:
  void a_step_ends_though_the_clock_rounds_past_it() {
    // In doubles, the first time plus the difference is more than the second.
    const Finished finished =
        run("platform: {nodes: {n: {count: 2, memory: 4GB}}}\njobs: [{work: {cpu: 5483531.1s}}, {work: {cpu: "
            "29478042.7s}}]");
    QCOMPARE(finished.status, 0);
    VERIFY_CONTAINS(contents(scratch_.path("out/jobs.csv")), "COMPLETED,0,0,0,29478042.7,");
  }

  void work_without_end_is_refused() {
    const Finished finished =
        run("platform: {nodes: {n: {memory: 4GB, memory_bandwidth: 1B/s}}}\njobs: [{work: {stream: 1EB}}]");
    VERIFY_CONTAINS(finished.err, "over 30,000 years");
    QCOMPARE(finished.status, 2);
  }

  void figures_that_simgrid_would_abort_on_are_refused() {
    for (const char* setting :
         {"nodes.n.speed=0Flops", "nodes.n.speed=nanFlops", "login.speed=infFlops", "network.bandwidth=-1GB/s",
          "nodes.n.memory_bandwidth=1e-300B/s", "storage.read_bandwidth=0B/s", "network.latency=-1s", "login.cores=0",
          "nodes.n.names=\"a,a,b\"", "nodes.e.names=n1", "login.name=file server", "network.nodes_per_leaf=0"})
      QVERIFY2(run(busy_scene, {"--set", setting}).status == 2, setting);
    for (const char* option : {"--cfg=network/model:none", "--log=root.thres:debug", "--help-models"})
      VERIFY_CONTAINS(run(busy_scene, {option}).err, "there is no option");
  }

  void the_least_and_the_most_of_each_figure_run_together() {
    std::mt19937 random(1);
    for (int round = 0; round < 24; ++round) {
      std::vector<std::string> options{"--set", fmt::format("network.nodes_per_leaf={}", 1 + round % 4)};
      for (const std::string_view key :
           {"nodes.n.speed", "login.speed", "nodes.n.memory_bandwidth", "nodes.e.ethernet", "network.bandwidth",
            "nodes.n.scratch.read_bandwidth", "storage.read_bandwidth", "storage.write_bandwidth"}) {
        options.push_back(fmt::format("--set={}={}{}", key, random() % 2 == 0 ? "1" : "1e24",
                                      key.ends_with("speed") ? "Flops" : "B/s"));
      }
      const Finished finished = run(busy_scene, options);
      const bool is_refused = finished.status == 2 && finished.err.find("30,000 years") != std::string::npos;
      QVERIFY2(is_refused || (finished.status == 0 && finished.out.find("3 COMPLETED") != std::string::npos),
               fmt::format("{}: {}", fmt::join(options, " "), finished.err).c_str());
    }
  }
};

QTEST_GUILESS_MAIN(ExtremesTest)
#include "extremes_test.moc"
