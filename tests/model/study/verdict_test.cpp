#include <fmt/core.h>

#include "model/study/files/study_reader.hpp"
#include "model/study/replica.hpp"
#include "tests/support/playing.hpp"

using namespace twinrack;
using namespace twinrack::study;
using namespace twinrack::test;
using Settings = std::vector<std::string>;

namespace {

constexpr std::string_view one_node = R"(
platform:
  nodes: {n: {cores: 4, memory: 16GB}}
  partitions: {main: {nodes: n, max_time: 1d, default_time: 1d}}
jobs:
)";

/// `hog` holds the node for five hours, and two short jobs wait for it.
const std::string hogged = std::string(one_node) + R"(
  - {name: hog, user: alice, sbatch: -n 4 -t 6:00:00, runs: 5h}
  - {name: a, at: 1min, user: bob, sbatch: -n 2 -t 20, runs: 10min}
  - {name: b, at: 2min, user: carol, sbatch: -n 2 -t 20, runs: 10min}
)";

Played play_in_turn(const Batch& batch) {
  Played played{.variants = std::vector<Samples>(batch.variants.size())};
  const Method& method = batch.method;
  for (int replica = 0; replica < method.replicas; ++replica) {
    const Run baseline = play(load_replica(batch.baseline, replica, method.redraw));
    played.baseline.replicas.push_back(sample_of(baseline, baseline, method.targets, false));
    for (std::size_t i = 0; i < batch.variants.size(); ++i) {
      const Run run = play(load_replica(batch.variants[i], replica, method.redraw));
      played.variants[i].replicas.push_back(sample_of(run, baseline, method.targets, true));
    }
  }
  return played;
}

Difference difference_made(std::string_view first, const Settings& settings, std::string_view second = "") {
  const Scratch scratch;
  return *compare({.scene = scratch.write("a.yaml", first)},
                  {.scene = scratch.write("b.yaml", second.empty() ? first : second), .settings = settings},
                  {.redraw = false}, play_in_turn)
              .second.difference;
}

Verdict verdict_of(const Difference& difference, std::string_view group) {
  return std::ranges::find(difference.groups, group, &GroupDifference::name)->verdict;
}

std::optional<double> measured(std::string_view target, const Run& run) {
  return measure(parse_target(target).value(), run, job_results(run));
}

std::string fault_in(std::string_view study) {
  const Scratch scratch;
  return error_of([&] { read_study({.scene = scratch.write("study.yaml", study)}); });
}

}  // namespace

class VerdictTest : public QObject {
  Q_OBJECT

private slots:
  void a_job_that_just_overruns_its_limit_is_no_victim() {
    // Slurm's rounds let most of these finish, and `fcfs` ends each at its limit.
    std::string scene = hogged;
    for (int i = 0; i < 10; ++i)
      scene += fmt::format("  - {{at: {}s, sbatch: -t 10, runs: 606s}}\n", 30'000 + i * 1'003);
    const Difference difference = difference_made(scene, {"nodes.n.count=2", "policy=fcfs"});
    QCOMPARE(difference.cut_short, 0.0);
    QCOMPARE(difference.verdict, Verdict::Better);
  }

  void a_second_node_ends_the_wait() {
    const Difference difference = difference_made(hogged, {"nodes.n.count=2"});
    QCOMPARE(difference.verdict, Verdict::Better);
    QVERIFY(std::abs(difference.change.value + (299 + 298) * 60 / 3.0) < 10);
    QCOMPARE(difference.gained, 2.0);
    QCOMPARE(verdict_of(difference, "bob"), Verdict::Better);
    QCOMPARE(verdict_of(difference, "alice"), Verdict::Unclear);
  }

  void being_rid_of_a_job_is_not_better_data() {
    QTest::addColumn<Settings>("settings");
    QTest::addColumn<QString>("reason");
    QTest::newRow("rejected") << Settings{"partitions.main.max_time=1h", "partitions.main.default_time=1h"}
                              << "1 job that ran before cannot run now";
    QTest::newRow("left pending") << Settings{"partitions.main.max_time=1h", "partitions.main.default_time=1h",
                                              "slurm.EnforcePartLimits=NO"}
                                  << "cannot run now";
    QTest::newRow("held") << Settings{"jobs.hog.sbatch=-n 4 --hold"} << "cannot run now";
    QTest::newRow("out of time") << Settings{"jobs.hog.sbatch=-n 4 -t 30"} << "kills 1 job early";
    QTest::newRow("cancelled") << Settings{"events.+={at: 10min, do: scancel 1}"} << "kills 1 job early";
  }
  void being_rid_of_a_job_is_not_better() {
    QFETCH(Settings, settings);
    QFETCH(QString, reason);
    const Difference difference = difference_made(hogged, settings);
    QVERIFY(*difference.change.high < -3'600);
    QCOMPARE(difference.verdict, Verdict::Unclear);
    VERIFY_CONTAINS(difference.sentence, reason.toStdString());
  }

  void a_job_that_is_left_out_counts_as_dropped() {
    std::string without = hogged;
    without.erase(without.find("  - {name: hog"), without.find("  - {name: a,") - without.find("  - {name: hog"));
    // The other two are renumbered by that, and are still known.
    const Difference difference = difference_made(hogged, {}, without);
    QCOMPARE(difference.jobs, 2.0);
    QCOMPARE(difference.dropped, 1.0);
    VERIFY_CONTAINS(difference.sentence, "lacks 1 job");
    QCOMPARE(difference.verdict, Verdict::Unclear);
    QCOMPARE(verdict_of(difference, "alice"), Verdict::Worse);
  }

  void rejecting_every_job_is_worse() {
    const Difference difference = difference_made(hogged, {"nodes.n.cores=1"});
    QCOMPARE(difference.verdict, Verdict::Worse);
    QCOMPARE(difference.dropped, 3.0);
  }

  void starving_a_wide_job_is_not_better() {
    // A stream of small jobs that never leaves the node empty, and one job that needs all of it for a day.
    std::string scene = std::string(one_node) + "  - {name: wide, at: 1min, sbatch: -n 4, runs: 20h}\n";
    for (int i = 0; i < 60; ++i) scene += fmt::format("  - {{at: {}min, sbatch: -n 1 -t 90, runs: 80min}}\n", 40 * i);
    const Difference difference =
        difference_made(scene + "policy: fcfs\n", {"policy=slurm", "slurm.PriorityWeightJobSize=1000",
                                                   "slurm.PriorityFavorSmall=YES", "slurm.bf_min_prio_reserve=99999"});
    QVERIFY(*difference.change.high < 0);
    QCOMPARE(difference.starved, 1.0);
    QCOMPARE(difference.verdict, Verdict::Unclear);
  }

  void a_lighter_workload_is_not_better() {
    const std::string scene = "{platform: {nodes: {n: {count: 4, cores: 16, memory: 64GB}}}, workload: {load: 0.95}}";
    const Difference difference = difference_made(scene, {"workload.load=0.2", "seed=2"});
    QVERIFY(!difference.same_jobs);
    QVERIFY(*difference.change.high < 0);
    QCOMPARE(difference.verdict, Verdict::Unclear);
  }

  void users_who_stay_out_of_the_queue_are_not_better_served() {
    const std::string scene = "{platform: {nodes: {n: {count: 2, cores: 16, memory: 64GB}}}, workload: {load: 1.5}}";
    const Difference difference = difference_made(scene, {"workload.feedback=yes"});
    QVERIFY(*difference.change.high < 0);
    QCOMPARE(difference.verdict, Verdict::Unclear);
    VERIFY_CONTAINS(difference.sentence, "before they submit");
  }

  void a_start_that_is_taken_back_does_not_end_the_wait() {
    const Run run = play(scene_of(hogged, {"policy=fcfs", "events.+={at: 1h, do: scontrol requeue 1}"}));
    const JobResult hog = job_results(run).front();
    QCOMPARE(hog.wait.value, attempt_named(run, "hog", 2).start.value);
    QVERIFY(hog.wait > hour);
  }

  void jitter_is_small_and_keeps_the_order() {
    const Scene scene = scene_of("{workload: {duration: 2d}, events: [{at: 10min, do: scancel -u ada}]}");
    Scene moved = scene;
    jitter(moved, 3);
    const std::vector<Job>& jobs = moved.workload.jobs;
    QVERIFY(std::ranges::is_sorted(jobs, {}, [](const Job& job) { return job.submit.value; }));
    int delayed = 0;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const Job& was = scene.workload.jobs[i];
      QVERIFY(was.submit <= jobs[i].submit && jobs[i].submit <= was.submit + most_jitter);
      QVERIFY(std::abs((jobs[i].runtime - was.runtime).value) <= most_jitter.value);
      QCOMPARE(jobs[i].runtime > jobs[i].time_limit, was.runtime > was.time_limit);
      QCOMPARE(jobs[i].submit <= minute * 10, was.submit <= minute * 10);
      delayed += jobs[i].submit != was.submit ? 1 : 0;
    }
    QVERIFY(delayed > std::ssize(jobs) / 2);
  }

  void targets_count_what_they_say() {
    const Run run = play(scene_of(hogged, {"policy=fcfs", "jobs.+={at: 3min, user: dave, sbatch: -n 99, runs: 1min}",
                                           "jobs.+={at: 4min, user: erin, sbatch: --begin=now+10hours, runs: 1min}"}));
    // The rejected job misses. The one that asked to begin late does not.
    QCOMPARE(measured("95% of jobs start within 1 h", run), 2 / 5.0);
    QCOMPARE(measured("95 % of all CPU jobs start within 5 hours.", run), 4 / 5.0);
    QCOMPARE(measured("Mean wait of jobs of user bob under 1h", run), 299 * 60.0);
    QCOMPARE(measured("mean turnaround of jobs of user bob under 1h", run), 309 * 60.0);
    QCOMPARE(measured("50% of jobs in partition main finish within 2 min", run).has_value(), true);
    QVERIFY(!measured("95% of GPU jobs start within 4 h", run));
    for (const char* vague :
         {"95 of jobs start within 1h", "120% of jobs start within 1h", "95% of jobs start within 4",
          "95% of big jobs start within 1h", "mean wait over 1h", ""}) {
      QVERIFY2(!parse_target(vague), vague);
    }
  }

  void a_study_varies_ranges_lists_and_nested_keys() {
    const Scratch scratch;
    const Study study = read_study({.scene = scratch.write("s.yaml", R"(
variants: {big: {nodes: {n: {count: 24}}}, same: {}}
vary: {workload.load: {from: 0.1, to: 0.3, step: 0.1}, slurm: {bf_interval: [10, 60]}})")});
    const Batch batch = batch_of(study);
    QCOMPARE(batch.variants.size(), 12U);
    QCOMPARE(batch.variants[5].settings, (Settings{"nodes.n.count=24", "workload.load=0.3", "slurm.bf_interval=60"}));
  }

  void faults_in_a_study_have_their_line() {
    VERIFY_CONTAINS(fault_in("scene: backfill\nvarry: {}"), "study.yaml:2: unknown key 'varry'; did you mean 'vary'?");
    VERIFY_CONTAINS(fault_in("format: 2\nnovel: 1"), "use a later twinrack");
    VERIFY_CONTAINS(fault_in("scene: nowhere.yaml"), "study.yaml:1:");
    VERIFY_CONTAINS(fault_in("scene: backfill\npolicy: easy"), "under `set`");
    VERIFY_CONTAINS(fault_in("vary:\n  seed: []"), "study.yaml:2:");
    VERIFY_CONTAINS(fault_in("vary: {seed: {from: 1, to: 1e12}}"), "at most 100,000 variants");
    VERIFY_CONTAINS(fault_in("targets: [short waits]"), "95% of GPU jobs start within 4 h");
    VERIFY_CONTAINS(fault_in("growth: 1.2"), "such as 20%");
    VERIFY_CONTAINS(fault_in("budget: 140.000"), "no mark between thousands");
    VERIFY_CONTAINS(fault_in("prices: {items: {x: {price: 1}}}"), "say what this buys");
  }
};

QTEST_APPLESS_MAIN(VerdictTest)
#include "verdict_test.moc"
