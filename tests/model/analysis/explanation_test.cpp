#include "model/analysis/explanation.hpp"

#include <fmt/format.h>

#include "tests/support/playing.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

/// `rest` goes on from a list of jobs.
Playback played(std::string_view rest, std::vector<std::string> settings = {}) {
  return Playback(play(scene_of(
      "platform: {nodes: {n: {count: 2, cores: 8, memory: 16GB, gpus: 2}}, slurm: {DefMemPerCPU: 100}}\njobs:\n" +
          std::string(rest),
      std::move(settings))));
}

Explanation explained(const Playback& playback, std::string_view job) {
  return explain(playback, find_attempts(playback.run(), job).back());
}

/// "Resources 0-100 memory:100 by 1" for each stretch.
std::string outline(const Playback& playback, const Explanation& explanation) {
  std::string text;
  for (const Stretch& stretch : explanation.stretches) {
    text += fmt::format("{}{} {}-{}", text.empty() ? "" : "; ", stretch.code.str(), stretch.when.from.value,
                        stretch.when.to.value);
    for (const Cause& cause : stretch.causes) {
      text += fmt::format(" {}:{}", cause.kind, cause.duration.value);
      for (const AttemptId blocker : cause.blockers) text += " by " + playback.attempt(blocker).name.str();
    }
  }
  return text;
}

}  // namespace

class ExplanationTest : public QObject {
  Q_OBJECT

private slots:
  void names_what_blocked_a_job_data() {
    QTest::addColumn<QString>("scene");
    QTest::addColumn<QString>("expected");
    QTest::addColumn<QString>("words");
    QTest::addColumn<QString>("setting");
    const auto add = [](const char* name, const char* first, const char* asks, const char* expected, const char* words,
                        const char* more = "", const char* setting = "seed=1") {
      QTest::newRow(name)
          << QString(
                 "- {name: a, sbatch: '%1', runs: 100s}\n%3- {name: x, at: 10s, user: bob, sbatch: '%2', runs: 1s}\n")
                 .arg(first, asks, more)
          << expected << words << setting;
    };
    add("cpus", "-n 12", "-n 6", "Resources 10-100 cpus:90 by a", "it needed 6 CPUs and 4 CPUs were free");
    add("memory", "-N 2 --mem=10G", "--mem=8G", "Resources 10-100 memory:90 by a",
        "14 CPUs were free, but not with the 8 GB");
    add("gpus", "-N 2 --gres=gpu:2", "--gpus=1", "Resources 10-100 gpus:90 by a", "no GPU was free");
    add("gpus apart", "-N 2 --gres=gpu:1", "--gres=gpu:2", "Resources 10-100 gpus:90 by a",
        "the most on one node was 1 GPU");
    add("scattered", "-N 2 -c 3", "-c 6", "Resources 10-100 scattered:90 by a", "6 on one node and the most was 5");
    add("whole node", "-N 2", "--exclusive", "Resources 10-100 scattered:90 by a",
        "1 node to itself and none was idle");
    add("another user's", "-N 2 --exclusive=user", "-n 1", "Resources 10-100 exclusive_user:90", "another user");
    add("dependency", "", "-d afterok:{a}", "Dependency 10-100 dependency:90 by a", "ended as COMPLETED");
    add("begin", "", "--begin=now+50", "BeginTime 10-60 rule:50", "earliest start");
    add("held", "", "--hold", "JobHeldUser 10-inf rule:inf", "Its user holds it");
    add("limit", "", "-n 4", "QOSGrpCpuLimit 10-100 limit:90", "cpu=4", "", "qos.normal.GrpTRES=cpu=4");
    const char* const wide = "- {name: wide, at: 5s, sbatch: -n 16 -t 1, runs: 20s}\n";
    add("kept for a job ahead", "-t 2", "-t 60",
        "Priority 10-100 kept_for_others:90 by wide; Resources 100-120 cpus:20 by wide", "time limit of 1 h", wide);
    add("next cycle", "-t 5", "-t 1", "Priority 10-15 cycle:5", "every 30 s", wide);
    add("no backfill", "-t 5", "-t 1", "Priority 10-100 order:90 by wide; Resources 100-120 cpus:20 by wide",
        "may not overtake", wide, "policy=fcfs");
    add("short cycle", "-t 5", "-t 1", "Priority 10-100 backfill_depth:90 by wide; Resources 100-120 cpus:20 by wide",
        "bf_max_job_test=1", wide, "slurm.bf_max_job_test=1");
    add("outage", "", "-N 2", "ReqNodeNotAvail 10-50 outage:40", "n2, which was down or drained", "",
        "events=[{do: scontrol update NodeName=n2 State=DRAIN Reason=x}, {at: 50s, do: scontrol update NodeName=n2 "
        "State=RESUME}]");
    add("reservation", "-t 2", "-t 60", "ReqNodeNotAvail 10-900 reservation:890", "the reservation r", "",
        "events=[{do: scontrol create reservation ReservationName=r StartTime=now+600 Duration=5 Nodes=ALL "
        "Users=root}]");
  }

  void names_what_blocked_a_job() {
    QFETCH(QString, scene);
    QFETCH(QString, expected);
    QFETCH(QString, words);
    QFETCH(QString, setting);
    const Playback playback = played(scene.toStdString(), {setting.toStdString()});
    const Explanation explanation = explained(playback, "x");
    QCOMPARE(QString::fromStdString(outline(playback, explanation)), expected);
    VERIFY_CONTAINS(explanation.stretches.front().causes.front().text, words.toStdString());
  }

  void one_reason_can_have_several_causes() {
    const Playback playback = played(
        "- {name: cores, sbatch: -N 2 -c 7, runs: 30s}\n- {name: memory, sbatch: -N 2 --mem=10G, runs: 100s}\n"
        "- {name: x, sbatch: --mem=8G, runs: 1s}");
    const Explanation explanation = explained(playback, "x");
    QCOMPARE(outline(playback, explanation), "Resources 0-100 memory:70 by memory cpus:30 by cores by memory");
    QCOMPARE(explanation.summary, "It waited 1 min 40 s, 70% of that for memory, while CPUs were idle.");
  }

  /// Slurm's job_array_start_test gives JobArrayTaskLimit only while the array runs as many tasks as it may.
  void a_throttle_is_blamed_only_while_it_is_reached() {
    const Playback playback =
        played("- {name: a, sbatch: -n 16, runs: 1000s}\n- {name: x, at: 10s, sbatch: -a 1-2%1, runs: 60s}");
    QCOMPARE(outline(playback, explained(playback, "x")),
             "Resources 10-1000 cpus:990 by a; JobArrayTaskLimit 1000-1060 limit:60");
  }

  void a_job_that_overtook_is_named() {
    const Playback playback = played(
        "- {name: a, sbatch: -n 16, runs: 100s}\n- {name: x, at: 10s, sbatch: -n 16, runs: 1s}\n"
        "- {name: urgent, at: 20s, sbatch: -p high -n 16, runs: 100s}",
        {"partitions={low: {nodes: n, default: yes}, high: {nodes: n, priority_tier: 2}}"});
    const Explanation explanation = explained(playback, "x");
    VERIFY_CONTAINS(outline(playback, explanation), "by urgent");
    VERIFY_CONTAINS(explanation.stretches.back().causes.front().text, "higher PriorityTier");
  }

  void the_stretches_and_causes_of_every_job_add_up_to_its_wait() {
    const Playback playback(play(scene_of("workload: {duration: 1d, load: 1.1}")));
    int waited = 0;
    for (AttemptId id = 0; id < std::ssize(playback.run().history.attempts); ++id) {
      const Explanation explanation = explain(playback, id);
      Seconds total;
      for (const Stretch& stretch : explanation.stretches) {
        for (const Cause& cause : stretch.causes) total += cause.duration;
      }
      QCOMPARE(total.value, (playback.attempt(id).start - playback.attempt(id).submit).value);
      waited += total > Seconds{} ? 1 : 0;
      for (const PrioritySample& sample : explanation.priorities) {
        double sum = 0;
        for (const auto& [name, part] : named_parts(sample.parts)) sum += part;
        QVERIFY(std::abs(sum - sample.priority) < 1.1);
      }
    }
    QVERIFY(waited > 100);
  }

  void jobs_are_found_by_id_or_name() {
    const Playback playback = played(
        "- {name: a, sbatch: --array=1-3 -c 8, runs: 10s}\n- {name: b, runs: 1s}\n- {name: b, sbatch: --mem=1T, runs: "
        "1s}");
    const Run& run = playback.run();
    QCOMPARE(find_attempts(run, "1_2"), std::vector{1});
    QCOMPARE(find_attempts(run, "a"), std::vector{2});
    VERIFY_CONTAINS(explained(playback, "3").summary, "rejected");
    VERIFY_CONTAINS(error_of([&] { find_attempts(run, "b"); }), "2 jobs are named");
    VERIFY_CONTAINS(error_of([&] { find_attempts(run, "9"); }), "no job '9'");
  }
};

QTEST_APPLESS_MAIN(ExplanationTest)
#include "explanation_test.moc"
