#include "model/diagnosis/diagnosis.hpp"

#include <map>
#include <numeric>

#include <fmt/format.h>

#include "model/analysis/explanation.hpp"
#include "model/analysis/summary.hpp"
#include "tests/support/playing.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

/// Two nodes of 8 cores, 16 GB and 2 GPUs. `rest` goes on from a list of jobs.
Run played(std::string_view rest, std::vector<std::string> settings = {}) {
  return play(scene_of(
      "platform: {nodes: {n: {count: 2, cores: 8, memory: 16GB, gpus: 2}}, slurm: {DefMemPerCPU: 100}}\njobs:\n" +
          std::string(rest),
      std::move(settings)));
}

/// "allocated:2 stranded_by_memory:7 no_demand:7"
std::string outline_at(const CapacitySplit& split, Seconds moment) {
  std::string text = fmt::format("allocated:{:g}", split.allocated.at(moment));
  for (std::size_t cause = 0; cause < idle_causes.size(); ++cause) {
    if (const double idle = split.idle[cause].at(moment); idle > 1e-6)
      text += fmt::format(" {}:{:g}", idle_causes[cause].key, idle);
  }
  return text;
}

/// Phoebe under overload, with preemption, failures, a limit and a reservation.
Run troubled_week(int seed) {
  return play(scene_of(R"(platform: phoebe
workload: {duration: 3d, load: 1.1, jobs: 400}
failures: {mtbf: 10d}
set: {qos.normal.MaxJobsPerUser: 12}
events: [{at: 1h, do: "scontrol create reservation StartTime={t+2d} Duration=180 Nodes=n[4-9] Users=root Flags=MAINT,IGNORE_JOBS"}])",
                       {fmt::format("seed={}", seed)}));
}

}  // namespace

class DiagnosisTest : public QObject {
  Q_OBJECT

private slots:
  void splits_idle_capacity_data() {
    QTest::addColumn<QString>("scene");
    QTest::addColumn<QString>("cores");
    QTest::addColumn<QString>("gpus");
    QTest::addColumn<QString>("setting");
    const auto add = [](const char* name, std::initializer_list<const char*> asks, const char* cores, const char* gpus,
                        const char* more = "", const char* setting = "seed=1") {
      std::string scene;
      for (const char* ask : asks) scene += fmt::format("  - {{at: 1s, sbatch: \"-t 20 {}\", runs: 1000s}}\n", ask);
      QTest::newRow(name) << QString::fromStdString(scene + more) << cores << gpus << setting;
    };
    const char* const no_gpu_job = "allocated:0 no_demand:4";
    add("nothing waits", {"-n 3 --mem 16G -N 1"}, "allocated:3 no_demand:13", no_gpu_job);
    add("memory", {"--mem 16G -a 1-5"}, "allocated:2 stranded_by_memory:14", no_gpu_job);
    add("one job claims one node", {"--mem 16G -a 1-3"}, "allocated:2 stranded_by_memory:8 no_demand:6", no_gpu_job);
    add("GPUs by memory", {"--mem 16G -G 1 -a 1-5"}, "allocated:2 stranded_by_memory:14",
        "allocated:2 stranded_by_memory:2");
    add("GPUs by CPUs", {"-c 8 -a 1-2", "-G 1 -a 1-3"}, "allocated:16", "allocated:0 stranded_by_cpus:3 no_demand:1");
    add("cores by GPUs", {"-G 1 -a 1-9"}, "allocated:4 stranded_by_gpus:12", "allocated:4");
    add("big job", {"-c 5", "-N 2 --exclusive -t 30"}, "allocated:5 held_for_a_big_job:11", no_gpu_job);
    add("limit", {"-c 2 -a 1-4"}, "allocated:2 blocked_by_a_limit:6 no_demand:8", no_gpu_job, "",
        "qos.normal.MaxJobsPerUser=1");
    add("dependency", {"-c 2", "-c 8 -d afterok:1"}, "allocated:2 no_demand:14", no_gpu_job);
    add("walls", {"-c 4 -a 1-3"}, "allocated:8 partition_walls:4 no_demand:4", no_gpu_job, "",
        "partitions={a: {nodes: n1, default: yes}, b: {nodes: n2}}");
    add("down", {"-c 2"}, "allocated:2 down:8 no_demand:6", "allocated:0 down:2 no_demand:2",
        "events: [{at: 0s, do: scontrol update NodeName=n2 State=DOWN Reason=x}]");
    add("reserved", {"-c 2"}, "allocated:2 reserved:8 no_demand:6", "allocated:0 reserved:2 no_demand:2",
        "events: [{at: 0s, do: scontrol create reservation StartTime=now Duration=60 Nodes=n2 Users=root}]");
    add("draining for maintenance", {"-c 6"}, "allocated:0 reserved:6 no_demand:10", no_gpu_job,
        "events: [{at: 0s, do: scontrol create reservation StartTime=now+900 Duration=60 Nodes=ALL Users=root "
        "Flags=MAINT}]");
    add("suspended", {"-c 6 -G 1"}, "allocated:0 no_demand:16", "allocated:1 no_demand:3",
        "events: [{at: 9s, do: scontrol suspend 1}, {at: 900s, do: scontrol resume 1}]");
  }
  void splits_idle_capacity() {
    QFETCH(QString, scene);
    QFETCH(QString, setting);
    const IdleCapacity idle = idle_capacity(played(scene.toStdString(), {setting.toStdString()}));
    QTEST(QString::fromStdString(outline_at(idle.cores, Seconds{500})), "cores");
    QTEST(QString::fromStdString(outline_at(idle.gpus, Seconds{500})), "gpus");
  }

  void the_parts_add_up_to_capacity_and_to_the_waits() {
    for (int seed = 1; seed <= 3; ++seed) {
      const Run run = troubled_week(seed);
      const Summary summary = summarise(run);
      const IdleCapacity idle = idle_capacity(run);
      for (const CapacitySplit* split : {&idle.cores, &idle.gpus}) {
        QCOMPARE(std::accumulate(split->mean_idle.begin(), split->mean_idle.end(), split->mean_allocated),
                 split->capacity);
        for (Seconds at; at < run.end; at += minute * 7) {
          double sum = split->allocated.at(at);
          for (const StepCurve& curve : split->idle) {
            QVERIFY(curve.at(at) > -1e-6);
            sum += curve.at(at);
          }
          QVERIFY(std::abs(sum - split->capacity) < 1e-6);
        }
      }
      QCOMPARE(idle.gpus.mean_allocated / idle.gpus.capacity, *summary.gpu_utilisation);
      QCOMPARE(idle.waits.total(), summary.wait->mean.value * static_cast<double>(summary.waits_counted));
    }
  }

  void few_looks_give_nearly_the_same_split() {
    const Run run = troubled_week(1);
    const IdleCapacity exact = idle_capacity(run);
    const IdleCapacity rough = idle_capacity(run, 3e5);
    QVERIFY(!exact.sampled && rough.sampled);
    QCOMPARE(rough.cores.mean_allocated, exact.cores.mean_allocated);
    for (std::size_t cause = 0; cause < idle_causes.size(); ++cause)
      QVERIFY(std::abs(rough.cores.mean_idle[cause] - exact.cores.mean_idle[cause]) < 0.01 * exact.cores.capacity);
    for (std::size_t cause = 0; cause < wait_causes.size(); ++cause)
      QVERIFY(std::abs(rough.waits.of(cause) - exact.waits.of(cause)) < 0.03 * exact.waits.total());
  }

  void agrees_with_explain() {
    const Playback playback(played(R"(  - {at: 0s, sbatch: -t 20 -c 2 --mem 10G -a 1-4, runs: 700s}
  - {at: 9s, sbatch: -t 9 -G 2 -a 1-5, runs: 500s}
  - {at: 20s, sbatch: -t 30 -N 2 --exclusive, runs: 300s}
  - {at: 30s, sbatch: -t 40 -c 3 -a 1-6, runs: 900s}
  - {at: 40s, sbatch: -t 1 -d afterok:1, runs: 30s})"));
    std::map<std::string_view, double> told;
    for (AttemptId id = 0; id < std::ssize(playback.run().history.attempts); ++id) {
      for (const Stretch& stretch : explain(playback, id).stretches) {
        for (const Cause& cause : stretch.causes) told[cause.kind] += cause.duration.value;
      }
    }
    QVERIFY(told["cpus"] > 0 && told["memory"] > 0 && told["gpus"] > 0 && told["dependency"] > 0);
    const PerWaitCause direct = idle_capacity(playback.run()).waits.direct;
    QCOMPARE(direct[WaitCause::Cpus], told["cpus"] + told["scattered"]);
    QCOMPARE(direct[WaitCause::Memory], told["memory"]);
    QCOMPARE(direct[WaitCause::Gpus], told["gpus"]);
    QCOMPARE(direct[WaitCause::OwnTerms], told["dependency"]);
  }

  void gives_waits_from_submit_and_from_eligible() {
    const Diagnosis diagnosis = diagnose(played(R"(  - {sbatch: -A a -n 16, runs: 100s}
  - {sbatch: -A b -G 1 --begin now+60, runs: 10s}
  - {sbatch: -A b -n 99, runs: 10s})",
                                                {"policy=fcfs"}));
    const WaitRow& b = std::ranges::find(diagnosis.waits, "account", &WaitTable::by)->rows.at(1);
    QCOMPARE(b.name, "b");
    QCOMPARE(b.started, 1);
    QCOMPARE(b.not_started, 1);
    QCOMPARE(b.from_submit->mean.value, 100);
    QCOMPARE(b.from_eligible->mean.value, 40);
  }

  void copes_with_no_jobs_and_no_time() {
    for (const char* jobs : {"  []", "  - {runs: 0s}", "  - {sbatch: -n 99, runs: 1s}"})
      QCOMPARE(to_string(diagnose(played(jobs)).bottleneck.kind), "none");
  }
};

QTEST_GUILESS_MAIN(DiagnosisTest)
#include "diagnosis_test.moc"
