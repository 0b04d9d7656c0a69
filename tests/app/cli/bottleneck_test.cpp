#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "model/workload/random.hpp"
#include "tests/support/twinrack_process.hpp"

using namespace twinrack;
using namespace twinrack::test;

/// Constructed workloads whose bottleneck follows from their arithmetic, through the real program.
class BottleneckTest : public QObject {
  Q_OBJECT

  /// Four nodes of 16 cores, 64 GB and 2 GPUs. `job` arrives 150 times, every `gap` seconds on average, and as many
  /// small jobs do, which fit almost anywhere.
  static nlohmann::json diagnosed(const std::string& job, double gap, const std::string& setting, const char* policy) {
    std::string scene = R"(platform:
  nodes: {n: {count: 4, cores: 16, memory: 64GB, gpus: 2}}
  storage: {read_bandwidth: 1GB/s, write_bandwidth: 1GB/s}
  slurm: {DefMemPerCPU: 1GB}
jobs:
)";
    Random random(7);
    for (int i = 0; i < 150; ++i) {
      scene += fmt::format("  - {{at: {:.0f}s, {}}}\n", (i + random.unit()) * gap, job);
      scene += fmt::format("  - {{at: {:.0f}s, user: bob, sbatch: -t 90, runs: 20s}}\n", (i + random.unit()) * gap);
    }
    const Scratch scratch;
    scratch.write("scene.yaml", scene);
    const Finished done =
        run_twinrack(scratch.path(), {"diagnose", "scene.yaml", "--json", "--policy", policy, "--set", setting});
    return done.status == 0 ? nlohmann::json::parse(done.out)
                            : nlohmann::json{{"bottleneck", ""}, {"answer", done.err}};
  }

private slots:
  void names_the_bottleneck_data() {
    QTest::addColumn<QString>("job");
    QTest::addColumn<double>("gap");
    QTest::addColumn<QString>("expected");
    QTest::addColumn<QString>("setting");
    const auto add = [](const char* name, const char* job, double gap, const char* expected,
                        const char* setting = "seed=1") { QTest::newRow(name) << job << gap << expected << setting; };
    // Where 8 jobs of 600 s fit at once, one every 60 s is a load of 1.25.
    add("cores", "sbatch: -t 15 -c 8, runs: 600s", 60, "cpus");
    add("cores with their share of memory", "sbatch: -t 15 -c 8 --mem 32G, runs: 600s", 60, "cpus");
    add("whole nodes", "sbatch: -t 15 -N 2 --exclusive, runs: 600s", 240, "cpus");
    add("cores beside GPUs", "sbatch: -t 15 -c 12 -G 1, runs: 600s", 120, "cpus");
    add("memory", "sbatch: -t 15 -c 2 --mem 30G, runs: 600s", 60, "memory");
    add("memory by the CPU", "sbatch: -t 15 -n 4 --mem-per-cpu 8G, runs: 600s", 60, "memory");
    add("memory beside GPUs", "sbatch: -t 15 -G 1 --mem 40G, runs: 600s", 120, "memory");
    add("GPUs", "sbatch: -t 15 -c 2 -G 1, runs: 600s", 60, "gpus");
    add("GPUs with most of the rest", "sbatch: -t 15 -c 7 --mem 30G --gres gpu:1, runs: 600s", 60, "gpus");
    add("reading", "sbatch: -t 600 -c 8, work: {cpu: 1min, read: 80GB}", 60, "storage");
    add("writing after long computing", "sbatch: -t 600 -c 2, work: {cpu: 30min, write: 80GB}", 60, "storage");
    add("storage with no queue", "sbatch: -t 600, work: {cpu: 5s, read: 30GB}", 60, "storage");
    add("cores, with some reading", "sbatch: -t 60 -c 8, work: {cpu: 80min, read: 20GB}", 60, "cpus");
    add("thin links to a fast server", "sbatch: -t 600 -c 8, work: {cpu: 1min, read: 8GB}", 60, "network",
        "network.bandwidth=200Mbps");
    add("a limit", "sbatch: -t 15 -c 2, runs: 600s", 60, "limits", "qos.normal.MaxJobsPerUser=6");
    add("a limit on a full cluster", "sbatch: -t 15 -c 16, runs: 600s", 120, "cpus", "qos.normal.MaxJobsPerUser=4");
    add("failing nodes", "sbatch: -t 15 -N 4, runs: 60s", 120, "downtime", "failures={mtbf: 4h, repair: 1h}");
    add("room for all", "sbatch: -t 15 -c 4 -G 1, runs: 600s", 200, "none");
    add("an array's own throttle", "sbatch: -t 15 -a 1-5%1, runs: 600s", 600, "none");
  }
  void names_the_bottleneck() {
    QFETCH(QString, job);
    QFETCH(double, gap);
    QFETCH(QString, expected);
    QFETCH(QString, setting);
    for (const char* policy : {"slurm", "fcfs"}) {
      const nlohmann::json result = diagnosed(job.toStdString(), gap, setting.toStdString(), policy);
      QVERIFY2(result["bottleneck"] == expected.toStdString(), (policy + result["answer"].dump()).c_str());
    }
  }

  void shows_what_was_allocated_but_unused() {
    const nlohmann::json cores =
        diagnosed("sbatch: -t 15 -c 8, work: {cpu: 20min, threads: 2}", 200, "seed=1", "slurm")["cores"];
    QVERIFY(std::abs(cores["allocated_but_unused"].get<double>() / cores["allocated_with_known_use"].get<double>() -
                     0.75) < 1e-6);
  }

  void a_saved_run_gives_the_same_as_its_scene() {
    const Scratch scratch;
    const Finished first = run_twinrack(scratch.path(), {"diagnose", "maintenance", "--out", "saved"});
    VERIFY_CONTAINS(first.out, "Where the capacity went");
    QCOMPARE(run_twinrack(scratch.path(), {"diagnose", "saved"}).out, first.out);
  }
};

QTEST_GUILESS_MAIN(BottleneckTest)
#include "bottleneck_test.moc"
