#include <cmath>

#include "model/formats/open_run.hpp"
#include "tests/support/platforms.hpp"
#include "tests/support/playing.hpp"
#include "tests/support/twinrack_process.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

Platform bundled(const std::string& name) { return {read_text_file(source_dir() / "platforms" / (name + ".yaml"))}; }

Run run_of(const std::string& scene, std::vector<std::string> arguments = {}) {
  const Scratch scratch;
  arguments.insert(arguments.begin(), {"run", scene, "--out", "out"});
  const Finished finished = run_twinrack(scratch.path(), arguments);
  if (finished.status != 0) throw std::runtime_error(finished.err);
  return open_run(scratch.path("out"));
}

Seconds wait_of(const Run& run, std::string_view name) {
  return attempt_named(run, name).start - attempt_named(run, name).submit;
}

long runtime_of(const Run& run, std::string_view name) {
  return std::lround((attempt_named(run, name).end - attempt_named(run, name).start).value);
}

/// Of the jobs whose names start so.
long started_at_once(const Run& run, std::string_view name) {
  return std::ranges::count_if(run.history.attempts, [&](const Attempt& job) {
    return job.name.str().starts_with(name) && job.start - job.submit < minute * 5;
  });
}

}  // namespace

/// The clusters of user guides, against their published counts and rules.
class BundledPlatformsTest : public QObject {
  Q_OBJECT

private slots:
  void koios() {
    const Platform platform = bundled("koios");
    constexpr Mebibytes gibibyte{1'024};
    QVERIFY((platform.cluster.capacity() == Tres{27 * 64 + 2 * 32 + 8, gibibyte * (27 * 384 + 2 * 125 + 23), 4, 30}));
    QCOMPARE(platform.nodes_of("cpu"), "n[1-19]");
    QCOMPARE(platform.nodes_of("legacy"), "n[20-27]");
    QCOMPARE(platform.nodes_of("gpu"), "gpu[3-4]");
    QVERIFY(platform.partition("gpu").max_time == day * 9 + hour + minute * 3);
    QVERIFY(platform.partition("legacy").memory.default_per_cpu == gibibyte * 3);

    const Run run = run_of("koios");
    QVERIFY(wait_of(run, "patient") > hour * 2);
    QVERIFY(wait_of(run, "informed") < minute && wait_of(run, "flexible") < minute);
    QCOMPARE(started_at_once(run, "train"), 2);
    QVERIFY(!attempt_named(run, "notebook").started());
  }

  void kebnekaise() {
    const Tres all = bundled("kebnekaise").cluster.capacity();
    QCOMPARE(all.nodes, 52 + 1 + 8 + 8 + 10 + 2 + 1 + 1 + 10 + 2 + 2 + 2);
    QCOMPARE(all.cpus, 62 * 28 + 128 + 8 * 256 + 8 * 72 + 14 * 48 + 4 * 64 + 2 * 96);
    QCOMPARE(all.gpus, 24 * 2 + 2 * 6 + 2 * 4 + 2 * 8);

    const Run run = run_of("kebnekaise");
    const auto group_of = [&](std::string_view name) {
      return run.cluster.group_of(run.history.shares_of(attempt_named(run, name)).front().first_node);
    };
    QCOMPARE(group_of("anywhere").gpu_count(), 0);
    QCOMPARE(attempt_named(run, "amd").partition.str(), "cpu_zen4");
    QCOMPARE(attempt_named(run, "amd").tres.memory.value, 1'024 * 2'516);
    QCOMPARE(attempt_named(run, "intel").tres.memory.value, 280 * 6'785);
    QCOMPARE(group_of("assembly").name, "largemem");
    QCOMPARE(group_of("hopper").name, "h100");
    QVERIFY(group_of("ada").name.starts_with("l40s"));
    QVERIFY(wait_of(run, "any-gpu") < minute);
    QCOMPARE(started_at_once(run, "picky"), 1);
    VERIFY_CONTAINS(attempt_named(run, "hybrid").reason.str(), "Requested node configuration is not available");
    VERIFY_CONTAINS(attempt_named(run, "endless").reason.str(), "Requested time limit is invalid");
  }

  void sasquatch() {
    const Platform platform = bundled("sasquatch");
    QCOMPARE(platform.cluster.nodes.size(), 33 + 7 + 1);
    QCOMPARE(platform.nodes_of("cpu-core-sponsored"), "cpu-[1-30]");
    QCOMPARE(platform.nodes_of("gpu-core"), "gpu-[1-6]");
    QVERIFY(platform.partition("cpu-core").max_time == day * 14);
    QVERIFY(platform.partition("gpu-test").max_time == minute * 15);

    const Run run = run_of("sasquatch");
    QCOMPARE(runtime_of(run, "spared"), 120);
    QCOMPARE(runtime_of(run, "slowed"), 120 * (60 + 4) / 16);
    QCOMPARE(attempt_named(run, "fits").state, JobState::Completed);
    QCOMPARE(attempt_named(run, "overflows").state, JobState::Failed);
    QCOMPARE(runtime_of(run, "overflows"), 3'600 / 8 + (100 - 70) / 5);
    QCOMPARE(attempt_named(run, "elsewhere").state, JobState::Completed);
    QCOMPARE(started_at_once(run, "sessions"), 2);
    QVERIFY(attempt_named(run, "group").start < attempt_named(run, "general").start);
    QVERIFY(wait_of(run, "test") < minute);
    QCOMPARE(runtime_of(run_of("sasquatch", {"--set", "jobs.hog.on=interactive-1"}), "slowed"), 120);
  }

  void bips() {
    const Tres all = bundled("bips").cluster.capacity();
    QVERIFY(all.nodes == 13 && all.cpus == 12 * 192 + 128 && all.gpus == 2);

    const Run run = run_of("bips", {"--set", "jobs.network.sbatch=--qos=normal"});
    QCOMPARE(started_at_once(run, "study"), 12 * 96);
    QCOMPARE(attempt_named(run, "study-a").tres.cpus, 2);
    QCOMPARE(attempt_named(run, "study-a").qos.str(), "medium");
    VERIFY_CONTAINS(attempt_named(run, "too-long").reason.str(), "QOSMaxWallDurationPerJobLimit");
    QCOMPARE(attempt_named(run, "long").state, JobState::Completed);
    QCOMPARE(attempt_named(run, "short").state, JobState::Timeout);
    QVERIFY(attempt_named(run, "short").time_limit == hour);
    QCOMPARE(started_at_once(run, "sessions"), 2);
    VERIFY_CONTAINS(attempt_named(run, "network").reason.str(), "Invalid qos");
  }

  void teaching() {
    const Run run = run_of("teaching");
    QCOMPARE(run.cluster.groups.front().cpus(), 48);
    // All 48 threads do what 24 cores do, times the gain of SMT.
    QCOMPARE(std::lround(run.cluster.groups.front().figures.core_speed.value * 48 / 1e9), 24 * 36);
    QCOMPARE(started_at_once(run, "class"), 48);
    QVERIFY((attempt_named(run, "forgetful").tres == Tres{1, Mebibytes{50}, 0, 1}));
    QCOMPARE(attempt_named(run, "forgetful").state, JobState::OutOfMemory);
    QCOMPARE(attempt_named(run, "careful").state, JobState::Completed);
    QCOMPARE(attempt_named(run, "hungry").tres.cpus, 26'000 / 2'600);
    QCOMPARE(attempt_named(run, "too-wide").state, JobState::Rejected);
  }

  void generated_jobs_fit_each() {
    for (const char* name : {"koios", "kebnekaise", "sasquatch", "bips", "teaching"}) {
      const Run run = play(scene_of("workload: {duration: 6h, jobs: 150}", {std::string("platform=") + name}));
      QVERIFY2(std::ranges::all_of(run.history.attempts, &Attempt::started), name);
    }
  }

  void faults_in_their_keys_are_named() {
    const auto fault = [](const std::string& more) {
      return fault_in({"p.yaml", "nodes: {n: {cores: 8, memory: 16GB}}\n" + more});
    };
    VERIFY_CONTAINS(fault("default_qos: fast"), "p.yaml:2: default_qos is 'fast', but it should be a QOS defined");
    VERIFY_CONTAINS(fault("partitions: {a: {nodes: n, routes: [b]}}"), "there is no partition b");
    VERIFY_CONTAINS(fault("login: {others: {login: {}}}"), "give each its own");
    VERIFY_CONTAINS(error_of([] { scene_of("jobs: [{on: login-2, work: {cpu: 1s}}]"); }), "login nodes");
  }
};

QTEST_GUILESS_MAIN(BundledPlatformsTest)
#include "bundled_platforms_test.moc"
