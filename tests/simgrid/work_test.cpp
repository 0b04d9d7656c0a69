#include <cmath>

#include <fmt/format.h>

#include "model/analysis/consumption.hpp"
#include "model/analysis/runtime_causes.hpp"
#include "model/analysis/summary.hpp"
#include "model/formats/open_run.hpp"
#include "tests/support/playing.hpp"
#include "tests/support/twinrack_process.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

/// Round figures, so that every expected time below can be worked out by hand.
constexpr std::string_view platform = R"(
platform:
  login: {cores: 2}
  nodes:
    a: {count: 8, cores: 16, memory: 64GB, speed: 10GFlops, memory_bandwidth: 40GB/s, core_memory_bandwidth: 10GB/s,
        scratch: {read_bandwidth: 2GB/s, write_bandwidth: 1GB/s}, power: {idle: 100W, busy: 260W}}
    g: {cores: 8, threads_per_core: 2, smt_gain: 1.25, memory: 64GB, speed: 10GFlops, gpus: 4, power: 200W,
        gpu: {speed: 1TFlops, memory_bandwidth: 100GB/s, pcie: 10GB/s, nvlink: 50GB/s, power: {idle: 50W, busy: 300W}}}
  network: {bandwidth: 10GB/s, latency: 2us}
  storage: {read_bandwidth: 2GB/s, write_bandwidth: 1GB/s}
  partitions: {a: {nodes: a, default: yes}, g: {nodes: g}}
)";

/// Through the real program, since a process has only one SimGrid engine.
Run simulate(std::string_view rest, const std::vector<std::string>& settings = {}) {
  const Scratch scratch;
  scratch.write("scene.yaml", std::string(platform) + std::string(rest));
  std::vector<std::string> arguments{"run", "scene.yaml", "--out", "out"};
  for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
  const Finished finished = run_twinrack(scratch.path(), arguments);
  if (finished.status != 0) throw std::runtime_error(finished.err);
  return open_run(scratch.path("out"));
}

double runtime(const Run& run, std::string_view name, int number = 1) {
  const Attempt& job = attempt_named(run, name, number);
  return (job.end - job.start).value;
}

AttemptId id_of(const Run& run, std::string_view name) {
  return static_cast<AttemptId>(&attempt_named(run, name) - run.history.attempts.data());
}

double energy(const Run& run, std::string_view name) {
  return consumption_of(run, period_of(run)).at(id_of(run, name)).energy.value().value;
}

}  // namespace

#define COMPARE_NEAR(actual, expected) \
  QVERIFY2(std::abs((actual) / (expected)-1) < 1e-4, fmt::format("{}, not {}", actual, expected).c_str())

/// Jobs described by their work, against closed forms.
class WorkTest : public QObject {
  Q_OBJECT

private slots:
  void threads_and_cores() {
    const Run run = simulate(
        "jobs:\n"
        "- {name: amdahl, sbatch: -c 8, work: {cpu: 1000s, threads: 8, serial: 0.2}}\n"
        "- {name: crowded, sbatch: -c 1, work: {cpu: 1000s, threads: 12}}\n"
        "- {name: lonely, sbatch: -c 8, work: {cpu: 1000s, threads: 1}}\n"
        "- {name: as-asked, sbatch: -N 2 -n 32, work: {cpu: 3200s}}\n"
        "- {name: smt, sbatch: -p g -c 8, work: {cpu: 1000s}}\n"
        "- {name: no-smt, sbatch: -p g -c 8, work: {cpu: 1000s, threads: 4}}\n");
    COMPARE_NEAR(runtime(run, "amdahl"), 1000 * (0.2 + 0.8 / 8));
    COMPARE_NEAR(runtime(run, "crowded"), 1000.0);
    COMPARE_NEAR(runtime(run, "lonely"), 1000.0);
    COMPARE_NEAR(runtime(run, "as-asked"), 100.0);
    COMPARE_NEAR(runtime(run, "smt"), 1000 / (4 * 1.25));
    COMPARE_NEAR(runtime(run, "no-smt"), 250.0);
    const Consumption lonely = consumption_of(run, period_of(run)).at(id_of(run, "lonely"));
    COMPARE_NEAR(lonely.cores_used / lonely.cores_held, 1.0 / 8);
  }

  void a_rank_stays_on_its_node() {
    const Run run = simulate(
        "jobs:\n"
        "- {name: one, sbatch: -N 4 -n 4 -c 16, work: {cpu: 6400s, ranks: 1, threads: 64}}\n"
        "- {name: two, sbatch: -N 4 -n 4 -c 16, work: {cpu: 6400s, ranks: 2, threads: 64}}\n"
        "- {name: four, sbatch: -N 4 -n 4 -c 16, work: {cpu: 6400s}}\n"
        "- {name: bus, sbatch: -N 4 -n 4 -c 16, work: {stream: 4TB, ranks: 1}}\n"
        "- {name: large, sbatch: -N 4 -c 16 --mem=10G, work: {cpu: 1s, ranks: 1, memory: 20GB}}\n");
    COMPARE_NEAR(runtime(run, "one"), 6400 / 16.0);
    COMPARE_NEAR(runtime(run, "two"), 6400 / 32.0);
    COMPARE_NEAR(runtime(run, "four"), 6400 / 64.0);
    COMPARE_NEAR(runtime(run, "bus"), 4000 / 40.0);
    QCOMPARE(attempt_named(run, "large").state, JobState::OutOfMemory);
  }

  void a_small_node_still_gets_its_rank() {
    const Run run =
        simulate("jobs: [{name: uneven, sbatch: '-p all -w a1,g1 -n 2 --exclusive', work: {cpu: 2400s, threads: 24}}]",
                 {"partitions.all={nodes: [a, g]}"});
    COMPARE_NEAR(runtime(run, "uneven"), 2400 / (16.0 + 8));
  }

  void faster_cores_shorten_work_but_not_fixed_runtimes() {
    const Run run =
        simulate("jobs: [{name: work, work: {cpu: 100s}}, {name: fixed, runs: 100s}]", {"nodes.a.speed=20GFlops"});
    COMPARE_NEAR(runtime(run, "work"), 50.0);
    COMPARE_NEAR(runtime(run, "fixed"), 100.0);
  }

  void storage_is_shared_by_all_clients() {
    const Run run = simulate(
        "jobs:\n"
        "- {name: alone, work: {read: 200GB}}\n"
        "- {name: eight, at: 1000s, sbatch: --array=1-8 --exclusive, work: {read: 200GB}}\n"
        "- {name: writer, at: 3000s, work: {write: 200GB}}\n"
        "- {name: scratch, at: 4000s, sbatch: --array=1-2, work: {scratch: {read: 200GB, write: 100GB}}}\n");
    COMPARE_NEAR(runtime(run, "alone"), 100.0);
    COMPARE_NEAR(runtime(run, "eight"), 800.0);
    COMPARE_NEAR(runtime(run, "writer"), 200.0);
    COMPARE_NEAR(runtime(run, "scratch"), 2 * (100.0 + 100));
    QCOMPARE(split_runtime(run, id_of(run, "eight")).at(0).slowed_by.size(), 7U);
    QVERIFY(split_runtime(run, id_of(run, "alone")).at(0).slowed_by.empty());
  }

  void a_memory_bus_saturates_and_is_shared() {
    const Run run = simulate(
        "jobs:\n"
        "- {name: one-core, sbatch: -w a1, work: {stream: 4TB}}\n"
        "- {name: alone, sbatch: -w a2 -c 8, work: {stream: 4TB}}\n"
        "- {name: left, sbatch: -w a3 -c 8, work: {stream: 4TB}}\n"
        "- {name: right, sbatch: -w a3 -c 8, work: {stream: 4TB}}\n"
        "- {name: wide, sbatch: -w a4 -c 12, work: {stream: 3TB}}\n"
        "- {name: narrow, sbatch: -w a4 -c 4, work: {stream: 3TB}}\n");
    COMPARE_NEAR(runtime(run, "one-core"), 400.0);
    COMPARE_NEAR(runtime(run, "alone"), 100.0);
    COMPARE_NEAR(runtime(run, "left"), 200.0);
    COMPARE_NEAR(runtime(run, "right"), 200.0);
    // 30 and 10 GB/s, until the narrow job has the bus to itself.
    COMPARE_NEAR(runtime(run, "wide"), 100.0);
    COMPARE_NEAR(runtime(run, "narrow"), 150.0);
    const RuntimePart part = split_runtime(run, id_of(run, "left")).at(0);
    QCOMPARE(part.activity, Activity::Memory);
    COMPARE_NEAR(part.alone.value, 100.0);
    QCOMPARE(part.slowed_by, std::vector{id_of(run, "right")});
  }

  void mpi_and_storage_share_a_link() {
    const std::string talker =
        "jobs:\n- {name: talker, sbatch: '-w a[1-2] -n 2', work: {mpi: {pattern: pingpong, size: 1GB, count: 500}}}\n";
    COMPARE_NEAR(runtime(simulate(talker), "talker"), 500 * 2 * (0.1 + 2e-6));
    // The reader takes 2 of the 10 GB/s into a1, for as long as the talker's 500 GB are on their way there.
    const Run run = simulate(talker + "- {name: reader, sbatch: -w a1, work: {read: 1TB}}");
    COMPARE_NEAR(runtime(run, "talker"), 500 / 8.0 + 50.002);
    QCOMPARE(split_runtime(run, id_of(run, "talker")).at(0).slowed_by, std::vector{id_of(run, "reader")});
  }

  void an_oversubscribed_tree_slows_only_what_crosses_it() {
    const Run run = simulate(
        "jobs:\n"
        "- {name: across, sbatch: '-w a[1,5] -n 2', work: {mpi: {pattern: alltoall, size: 1TB}}}\n"
        "- {name: across-too, sbatch: '-w a[2,6] -n 2', work: {mpi: {pattern: alltoall, size: 1TB}}}\n"
        "- {name: within, sbatch: '-w a[3-4] -n 2', work: {mpi: {pattern: alltoall, size: 1TB}}}\n"
        "- {name: reader, at: 1000s, sbatch: -w a8, work: {read: 200GB}}\n",
        {"network.nodes_per_leaf=4", "network.oversubscription=4"});
    COMPARE_NEAR(runtime(run, "across") - runtime(run, "within"), 100.0);
    COMPARE_NEAR(runtime(run, "reader"), 100.0);
    QCOMPARE(split_runtime(run, id_of(run, "across")).at(0).slowed_by, std::vector{id_of(run, "across-too")});
    QVERIFY(split_runtime(run, id_of(run, "within")).at(0).slowed_by.empty());
  }

  void gpus() {
    const Run run = simulate(
        "jobs:\n"
        "- {name: two, sbatch: -p g --gpus=2 -c 2, work: {gpu: {time: 100s, stream: 2TB, copy: 100GB, peer: 500GB}}}\n"
        "- {name: wasteful, sbatch: -p g --gpus=2 -c 2, work: {gpu: {time: 100s, used: 1}}}\n"
        "- {name: forgot, work: {gpu: 100s}}\n");
    COMPARE_NEAR(runtime(run, "two"), (100.0 + 20 + 10 + 10) / 2);
    COMPARE_NEAR(runtime(run, "wasteful"), 100.0);
    COMPARE_NEAR(energy(run, "wasteful"), 100 * (200.0 / 8 + 300 + 50));
    QCOMPARE(attempt_named(run, "forgot").state, JobState::Failed);
  }

  void the_login_node_is_shared() {
    const Run run = simulate(
        "jobs:\n"
        "- {name: compile, on: login, work: {cpu: 100s}}\n"
        "- {name: hog, on: login, work: {cpu: 1000s, threads: 7}}\n");
    COMPARE_NEAR(runtime(run, "compile"), 100 * 8 / 2.0);
    COMPARE_NEAR(runtime(run, "hog"), 1100 / 2.0);
    QCOMPARE(summarise(run).waits_counted, 0);
  }

  void limits_of_time_and_memory() {
    const Run run = simulate(
        "jobs:\n"
        "- {name: slowed, sbatch: -t 3 --array=1-2, work: {read: 200GB}}\n"
        "- {name: next, at: 100s, work: {read: 200GB}}\n"
        "- {name: greedy, sbatch: --mem=10G, work: {cpu: 100s, memory: 40GB}}\n"
        "- {name: modest, sbatch: --mem=10G, work: {cpu: 100s, memory: 10GB}}\n");
    QCOMPARE(attempt_named(run, "slowed").state, JobState::Timeout);
    COMPARE_NEAR(runtime(run, "slowed"), 180.0);
    // A third of the disks for 80 s, then all: a killed job takes no more.
    COMPARE_NEAR(runtime(run, "next"), 80 + (200 - 80 * 2 / 3.0) / 2);
    QCOMPARE(attempt_named(run, "greedy").state, JobState::OutOfMemory);
    COMPARE_NEAR(runtime(run, "greedy"), 25.0);
    QCOMPARE(attempt_named(run, "modest").state, JobState::Completed);
  }

  void suspension_keeps_progress_and_a_requeue_loses_it() {
    const Run run = simulate(
        "jobs:\n"
        "- {name: computing, work: {cpu: 100s}}\n"
        "- {name: reading, work: {read: 200GB, cpu: 10s}}\n"
        "- {name: requeued, work: {stream: 1TB}}\n"
        "events:\n"
        "- {at: 30s, do: 'scontrol suspend {computing},{reading}'}\n"
        "- {at: 80s, do: 'scontrol resume {computing},{reading}'}\n"
        "- {at: 40s, do: 'scontrol requeue {requeued}'}\n");
    COMPARE_NEAR(runtime(run, "computing"), 150.0);
    COMPARE_NEAR(runtime(run, "reading"), 160.0);
    COMPARE_NEAR(split_runtime(run, id_of(run, "reading")).at(1).alone.value, 100.0);
    COMPARE_NEAR(runtime(run, "requeued", 2), 100.0);
  }

  void energy_follows_power_and_time() {
    const Run flat = simulate("jobs: [{name: killed, sbatch: -N 2 --exclusive -t 5, work: {cpu: 100h, threads: 32}}]",
                              {"nodes.a.power=200W"});
    QCOMPARE(attempt_named(flat, "killed").state, JobState::Timeout);
    COMPARE_NEAR(energy(flat, "killed"), 120e3);

    const Run run = simulate(
        "jobs: [{name: half, sbatch: --exclusive, work: {cpu: 800s, threads: 8}}, {name: fixed, sbatch: -c 4, runs: "
        "100s}]");
    COMPARE_NEAR(energy(run, "half"), 100 * (100 + 160 / 2.0));
    COMPARE_NEAR(energy(run, "fixed"), 100 * 260 / 4.0);
    COMPARE_NEAR(summarise(run).energy.value().value, 100 * (8 * 100 + 200 + 4 * 50 + 160 * 0.75));
  }

  void generated_jobs_take_their_runtimes_unless_slowed() {
    const std::string workload = "workload: {duration: 1d, load: 0.5, work: yes}";
    const Run run = simulate(workload);
    const Scene fixed = scene_of(std::string(platform) + workload, {"workload.work=no"});
    QVERIFY(run.history.programs.size() > 50);
    int placed_as_when_idle = 0;
    for (const ProgramRecord& program : run.history.programs) {
      const Attempt& job = run.history.attempts[program.attempt];
      placed_as_when_idle +=
          std::abs(program.predicted / fixed.workload.jobs.at(program.attempt).runtime - 1) < 1e-6 ? 1 : 0;
      QVERIFY(job.state == JobState::Timeout || job.end - job.start > program.predicted - Seconds{1e-3});
    }
    QCOMPARE(placed_as_when_idle, std::ssize(run.history.programs));
    QVERIFY(summarise(run).contention > 0);
  }

  void a_kernel_in_the_loop_drives_the_clock_and_replays() {
    const Scratch scratch;
    scratch.write("scene.yaml",
                  std::string(platform) +
                      "jobs:\n"
                      "- {name: real, kernel: {name: montecarlo, size: 1000000, real: yes}}\n"
                      "- {name: after, sbatch: '-d afterok:{real}', runs: 1s}\n"
                      "- {name: hangs, kernel: {name: montecarlo, iterations: 100000, real: yes, timeout: 1s}}\n"
                      "- {name: modelled, sbatch: -N 2 -n 32, kernel: jacobi}\n");
    QCOMPARE(run_twinrack(scratch.path(), {"run", "scene.yaml", "--out", "first"}).status, 0);
    const Run run = open_run(scratch.path("first"));
    const ProgramRecord real = summarise(run).in_the_loop.at(0);
    QCOMPARE(real.failure.str(), "");
    QVERIFY(real.measured > Seconds{} && real.measured != real.predicted);
    QCOMPARE(attempt_named(run, "after").start.value, real.measured.value);
    QCOMPARE(attempt_named(run, "hangs").state, JobState::Failed);
    QCOMPARE(attempt_named(run, "modelled").state, JobState::Completed);

    QCOMPARE(run_twinrack(scratch.path(), {"run", "first", "--out", "second"}).status, 0);
    for (const std::string file : {"jobs.csv", "scene.yaml"}) {
      QCOMPARE(contents(scratch.path("second/" + file)), contents(scratch.path("first/" + file)));
    }
  }

  void classes_carry_recorded_runtimes_to_other_hardware() {
    const Scratch scratch;
    const std::string scene = std::string(platform) + "workload: " +
                              scratch
                                  .write("log",
                                         "JobID|JobName|Submit|Elapsed|Timelimit|NCPUS|State\n"
                                         "1|vasp_std|2027-01-04T00:00:00|00:16:41|00:20:00|16|COMPLETED\n"
                                         "2|other|2027-01-04T00:00:00|00:16:41|00:20:00|16|COMPLETED\n"
                                         "3|vasp_gam|2027-01-04T00:00:00|00:20:07|00:20:00|16|TIMEOUT\n")
                                  .string() +
                              "\nclasses: {dft: {name: vasp*, compute: 0.3, memory: 0.6}}";
    QVERIFY(attempt_named(play(scene_of(scene)), "vasp_std").end == Seconds{1001});
    QVERIFY(attempt_named(play(scene_of(scene, {"nodes.a.count=9"})), "vasp_std").end == Seconds{1001});

    const Run faster = play(scene_of(scene, {"nodes.a.speed=30GFlops", "nodes.a.memory_bandwidth=80GB/s"}));
    COMPARE_NEAR(runtime(faster, "vasp_std"), 1001 * (0.1 + 0.3 + 0.1));
    QCOMPARE(runtime(faster, "other"), 1001);
    QCOMPARE(runtime(faster, "vasp_gam"), 1207);
    COMPARE_NEAR(split_runtime(faster, 0).at(1).time.value, 300.3);

    const Run slower = play(scene_of(scene, {"nodes.a.speed=5GFlops"}));
    QCOMPARE(attempt_named(slower, "vasp_std").state, JobState::Timeout);
    QCOMPARE(runtime(slower, "vasp_std"), 1200);
  }

  void bad_work_is_refused_with_its_line() {
    for (const auto& [job, cause] : {std::pair{"work: {cpu: 20}", "jobs.0.work.cpu"},
                                     {"work: {cpus: 20s}", "did you mean 'cpu'"},
                                     {"work: {cpu: 1s}, runs: 1s", "one of `runs`"},
                                     {"work: {serial: 15}", "serial"},
                                     {"work: {mpi: {pattern: gossip, size: 1B}}", "allreduce"},
                                     {"work: {read: 2EB}", "at most 1EB"},
                                     {"kernel: traid", "triad"},
                                     {"on: login, runs: 1s", "login node"}}) {
      const std::string error = error_of([job = job] { scene_of(fmt::format("\njobs: [{{{}}}]", job)); });
      VERIFY_CONTAINS(error, "scene.yaml:2");
      VERIFY_CONTAINS(error, cause);
    }
    VERIFY_CONTAINS(error_of([] { scene_of("classes: {x: {compute: 0.7, gpu: 0.7}}"); }), "add up to 1.4");
  }
};

QTEST_GUILESS_MAIN(WorkTest)
#include "work_test.moc"
