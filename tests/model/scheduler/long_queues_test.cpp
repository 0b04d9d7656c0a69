#include <random>

#include <fmt/format.h>

#include "tests/support/playing.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

/// Four nodes of four cores, so 16 tasks run at a time.
Run play_on_16_cores(std::string_view jobs, const std::string& policy = "slurm", std::string_view platform = {}) {
  return play(
      scene_of(fmt::format("policy: {}\n"
                           "platform:\n"
                           "  nodes: {{n: {{count: 4, cores: 4}}}}\n"
                           "  partitions: {{p: {{nodes: n, default: yes}}, q: {{nodes: n}}}}\n"
                           "  slurm: {{MaxArraySize: 200000, SelectTypeParameters: CR_Core}}\n"
                           "{}"
                           "jobs:\n{}",
                           policy, platform, jobs)));
}

/// Tasks of 100 s from `first` on must start in order, `width` at a time from `start`.
void verify_waves(const Run& run, int first, int tasks, int width, double start = 0) {
  for (int task = 0; task < tasks; ++task) {
    const int wave = task / width;
    QCOMPARE(run.history.attempts.at(first + task).start.value, start + 100.0 * wave);
  }
}

void verify_same_schedule(const Run& run, const Run& twin) {
  QCOMPARE(run.history.attempts.size(), twin.history.attempts.size());
  for (std::size_t i = 0; i < run.history.attempts.size(); ++i) {
    const Attempt& one = run.history.attempts[i];
    const Attempt& other = twin.history.attempts[i];
    QVERIFY(one.id == other.id && one.start == other.start && one.end == other.end && one.state == other.state);
  }
}

}  // namespace

class LongQueuesTest : public QObject {
  Q_OBJECT

private slots:
  void a_burst_of_tasks_runs_in_waves_data() {
    QTest::addColumn<QString>("policy");
    QTest::addColumn<QString>("partitions");
    for (const char* policy : {"slurm", "fcfs", "easy"}) {
      for (const char* partitions : {"p", "p,q"}) QTest::addRow("%s in %s", policy, partitions) << policy << partitions;
    }
  }

  void a_burst_of_tasks_runs_in_waves() {
    QFETCH(QString, policy);
    QFETCH(QString, partitions);
    const Run run = play_on_16_cores(
        fmt::format("- {{sbatch: '--array=1-100000 -t 5 -p {}', runs: 100s}}\n", partitions.toStdString()),
        policy.toStdString());
    verify_waves(run, 0, 100'000, 16);
  }

  void a_limit_holds_back_every_task_and_says_so() {
    const Run run = play_on_16_cores("- {sbatch: '--array=1-50000 -t 5', runs: 100s}\n", "slurm",
                                     "  qos: {normal: {MaxJobsPerUser: 5}}\n");
    verify_waves(run, 0, 50'000, 5);
    for (const Attempt& attempt : std::span(run.history.attempts).subspan(5))
      QCOMPARE(attempt.reason.str(), "QOSMaxJobsPerUserLimit");
    QVERIFY(run.history.waits.size() <= run.history.attempts.size());
  }

  void one_array_waits_for_another_data() {
    QTest::addColumn<QString>("kind");
    for (const char* kind : {"afterok", "afterany", "aftercorr"}) QTest::newRow(kind) << kind;
  }

  /// With `aftercorr` too, as the first array is ahead in the queue and fills the cluster.
  void one_array_waits_for_another() {
    QFETCH(QString, kind);
    const Run run =
        play_on_16_cores(fmt::format("- {{name: a, sbatch: '--array=1-32000 -t 5', runs: 100s}}\n"
                                     "- {{sbatch: '--array=1-32000 -t 5 -d {}:{{a}}', runs: 100s}}\n",
                                     kind.toStdString()));
    verify_waves(run, 0, 64'000, 16);
    QCOMPARE(run.history.attempts.at(32'000).eligible.value, kind == "aftercorr" ? 100.0 : 200'000.0);
  }

  void singletons_run_one_at_a_time() {
    verify_waves(play_on_16_cores("- {name: same, sbatch: '--array=1-20000 -t 5 -d singleton', runs: 100s}\n"), 0,
                 20'000, 1);
  }

  void cancelled_tasks_leave_no_gap() {
    const Run run = play_on_16_cores(
        "- {id: 7, sbatch: '--array=1-4800 -t 5', runs: 100s}\n"
        "events:\n- {at: 50s, do: 'scancel 7_[17-32,1601-3200]'}\n");
    verify_waves(run, 32, 1568, 16, 100);
    verify_waves(run, 3200, 1600, 16, 9900);
    QCOMPARE(run.history.attempts.at(2000).state, JobState::Cancelled);
  }

  /// A reservation, here for after the last job, has EASY go through the whole queue instead of using its index.
  void easy_finds_the_same_gaps_in_a_long_queue() {
    std::mt19937 random(1);
    std::string jobs;
    for (int job = 0; job < 1500; ++job) {
      const auto runtime = 10 + random() % 3000;
      jobs +=
          fmt::format("- {{at: {}s, sbatch: '-n {} -t 0:{} -p {} {}', runs: {}s}}\n", job * 20, 1 + random() % 12,
                      runtime + random() % 3000, job % 3 == 0 ? "q" : "p", job % 50 == 0 ? "--array=1-9" : "", runtime);
    }
    const std::string events = "events:\n- {at: 0s, do: 'scancel -u nobody'}\n";
    const Run indexed = play_on_16_cores(jobs + events, "easy");
    const Run walked = play_on_16_cores(jobs + events +
                                            "- {at: 0s, do: 'scontrol create reservation ReservationName=r "
                                            "StartTime=now+900days Duration=1 Nodes=n1 Users=root'}\n",
                                        "easy");
    verify_same_schedule(indexed, walked);
    QVERIFY(std::ranges::count(indexed.history.attempts, StartedBy::Backfill, &Attempt::started_by) > 300);
  }

  /// An event that does nothing keeps every request in memory.
  void forgetting_ended_jobs_changes_nothing() {
    const std::string yaml = "platform: phoebe\nworkload: {jobs: 20000, load: 0.7}\n";
    const Run lean = play(scene_of(yaml));
    const Run whole = play(scene_of(yaml + "events:\n- {at: 0s, do: 'scancel -u nobody'}\n"));
    verify_same_schedule(lean, whole);
  }
};

QTEST_APPLESS_MAIN(LongQueuesTest)
#include "long_queues_test.moc"
