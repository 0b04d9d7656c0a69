#include <fmt/format.h>

#include "tests/support/playing.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

constexpr std::string_view log_text =
    "JobID|JobName|User|QOS|Submit|Elapsed|Timelimit|NCPUS|State\n"
    "1|vasp|ann|old|2027-01-04T00:00:00|00:10:00|00:20:00|4|COMPLETED\n";

std::ptrdiff_t notes_with(const Run& run, std::string_view text) {
  return std::ranges::count_if(run.notes,
                               [&](const std::string& note) { return note.find(text) != std::string::npos; });
}

}  // namespace

/// Input that would otherwise be passed over in silence.
class RunNotesTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

  Run replay(std::string_view rest, std::vector<std::string> settings = {}) const {
    return play(
        scene_of(fmt::format("platform: phoebe\nworkload: {}\n{}", scratch_.write("log", log_text).string(), rest),
                 std::move(settings)));
  }

private slots:
  /// Slurm's assoc_mgr_fill_in_qos ignores letter case, and fails for an unknown name only if QOS are enforced.
  void an_unknown_qos_is_refused_where_qos_are_enforced() {
    const std::string_view jobs =
        "jobs: [{name: typo, sbatch: -q nromal, runs: 1s}, {name: capital, sbatch: -q Normal, runs: 1s}]";
    const Run run = play(scene_of(jobs));
    QCOMPARE(attempt_named(run, "typo").state, JobState::Rejected);
    VERIFY_CONTAINS(attempt_named(run, "typo").reason.str(), "Invalid qos specification");
    QCOMPARE(attempt_named(run, "capital").qos.str(), "normal");
    QCOMPARE(attempt_named(run, "capital").state, JobState::Completed);
    QCOMPARE(notes_with(run, "--accounts"), 0);

    const Run lax = play(scene_of(jobs, {"slurm.AccountingStorageEnforce=limits"}));
    QCOMPARE(attempt_named(lax, "typo").state, JobState::Completed);
    QCOMPARE(notes_with(lax, "(nromal)"), 1);
  }

  void a_logged_job_keeps_its_unknown_qos() {
    for (const Run& run : {replay(""), replay("", {"slurm.AccountingStorageEnforce=qos"})}) {
      QCOMPARE(attempt_named(run, "vasp").state, JobState::Completed);
      QCOMPARE(notes_with(run, "(old)"), 1);
    }
  }

  void enforcement_needs_accounts() {
    const std::string_view jobs = "jobs: [{sbatch: -A nope, runs: 1s}]";
    QCOMPARE(notes_with(play(scene_of(jobs, {"slurm.AccountingStorageEnforce=associations"})), "not enforced"), 1);
    QCOMPARE(notes_with(play(scene_of(jobs)), "not enforced"), 0);
  }

  void a_class_that_applies_to_no_job() {
    const Run run = replay("classes: {dft: {name: vasp*, compute: 1}, typo: {name: vsap*}, hidden: {name: vasp}}");
    QCOMPARE(notes_with(run, "'dft'"), 0);
    QCOMPARE(notes_with(run, "'typo' applies to no job"), 1);
    QCOMPARE(notes_with(run, "'hidden' applies to no job"), 1);
  }

  void faster_hardware_for_recorded_runtimes() {
    const std::string_view note = "change no runtime";
    for (const char* setting : {"nodes.n.speed=75GFlops", "nodes.gpu.gpu.speed=1TFlops", "network.latency=5us"})
      QCOMPARE(notes_with(replay("", {setting}), note), 1);
    QCOMPARE(notes_with(replay("", {"nodes.n.count=24", "nodes.n.power=1kW"}), note), 0);
    QCOMPARE(notes_with(replay("classes: {all: {compute: 1}}", {"nodes.n.speed=75GFlops"}), note), 0);
  }

  void a_new_group_with_default_figures() {
    const std::vector<std::string> settings{"nodes.new={count: 4, cores: 64, memory: 512GB, speed: 75GFlops}",
                                            "partitions.cpu.nodes=new"};
    const Run run = replay("classes: {all: {compute: 0.5, memory: 0.5}}", settings);
    // Twice the speed of n, and the default 100 GB/s in place of its 266.
    QCOMPARE(attempt_named(run, "vasp").end.value, 300 / 2.0 + 300 * 2.66);
    QCOMPARE(notes_with(run, "nodes.new gives no core_memory_bandwidth or memory_bandwidth"), 1);
    QCOMPARE(notes_with(replay("classes: {all: {compute: 1}}", settings), "assumed"), 0);
  }

  void a_textbook_policy_on_a_real_cluster() {
    QCOMPARE(notes_with(replay("policy: easy"), "preemption, partition tiers, priority weights"), 1);
    QCOMPARE(notes_with(replay(""), "ignores"), 0);
    const auto swf = scratch_.write("one.swf", "; MaxProcs: 4\n1 0 0 100 3 -1 -1 3 100 -1 1 1 1 -1 -1 -1 -1 -1\n");
    QCOMPARE(notes_with(play(load_scene({.workload = swf.string(), .policy = Policy::Easy})), "ignores"), 0);
  }

  void work_that_has_no_effect() {
    const Run run =
        play(scene_of("jobs:\n"
                      "- {name: lonely, work: {mpi: {pattern: pingpong, size: 1GB}}}\n"
                      "- {name: short, sbatch: -p gpu --gpus=4, work: {gpu: {used: 8}}}\n"
                      "- {name: enough, sbatch: -p gpu --gpus=4, work: {gpu: {used: 4}}}\n"));
    QCOMPARE(notes_with(run, "(job lonely)"), 1);
    QCOMPARE(notes_with(run, "(job short)"), 1);
  }
};

QTEST_APPLESS_MAIN(RunNotesTest)
#include "run_notes_test.moc"
