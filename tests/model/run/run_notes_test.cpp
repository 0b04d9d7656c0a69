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
};

QTEST_APPLESS_MAIN(RunNotesTest)
#include "run_notes_test.moc"
