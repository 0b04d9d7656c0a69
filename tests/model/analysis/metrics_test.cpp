#include <algorithm>
#include <random>

#include "model/analysis/attempt_order.hpp"
#include "model/analysis/summary.hpp"
#include "model/analysis/validation.hpp"
#include "tests/support/made_up_run.hpp"
#include "tests/support/test_files.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

/// 100 jobs that each run for 1,000 s, and wait as given.
Run replay(double simulated_wait, double recorded_wait) {
  Run run = empty_run();
  for (int i = 0; i < 100; ++i) {
    Attempt& job = add_job(run, i, i + simulated_wait, i + simulated_wait + 1'000);
    job.recorded_start = {i + recorded_wait};
    job.recorded_end = job.recorded_start + Seconds{1'000};
  }
  return run;
}

}  // namespace

class MetricsTest : public QObject {
  Q_OBJECT

private slots:
  void percentiles_of_an_even_series_lie_on_its_line() {
    std::mt19937 random(1);
    for (int count = 1; count <= 130; ++count) {
      std::vector<Seconds> values(count);
      for (int i = 0; i < count; ++i) values[i] = {1.0 + i};
      std::ranges::shuffle(values, random);
      const Statistics statistics = *statistics_of(values);
      QCOMPARE(statistics.mean.value, (count + 1) / 2.0);
      QCOMPARE(statistics.median.value, (count + 1) / 2.0);
      QCOMPARE(statistics.p95.value, 1 + 0.95 * (count - 1));
      QCOMPARE(statistics.max.value, 1.0 * count);
    }
    QVERIFY(!statistics_of({}));
  }

  void waits_count_from_submission_and_slowdown_is_bounded() {
    Run run = empty_run();
    add_job(run, 0, 0, 2);                                     // 2/10, raised to 1.
    add_job(run, 0, 100, 200).eligible = {90};                 // 200/100
    add_job(run, 0, 59, 60).started_by = StartedBy::Backfill;  // 60/10
    add_job(run, 0);
    const Summary summary = summarise(run);
    QCOMPARE(summary.waits_counted, 3);
    QCOMPARE(summary.wait->mean.value, 53.0);
    QCOMPARE(summary.wait->median.value, 59.0);
    QCOMPARE(*summary.mean_bounded_slowdown, 3.0);
    QCOMPARE(summary.backfilled, 1);
  }

  void the_steady_period_includes_both_ends_and_clips_utilisation() {
    Run run = empty_run();
    run.steady_period = Interval{{100}, {200}};
    add_job(run, 99, 150, 900).tres.cpus = 20;
    add_job(run, 100, 110, 120);
    add_job(run, 100, 100, 190).started_by = StartedBy::Log;
    add_job(run, 200, 230, 300);
    add_job(run, 201, 800, 900);
    const Summary summary = summarise(run);
    QVERIFY(summary.period.steady);
    QCOMPARE(summary.waits_counted, 2);
    QCOMPARE(summary.wait->mean.value, 20.0);
    QCOMPARE(*summary.cpu_utilisation, (20 * 50 + 10 + 90) / (40 * 100.0));
    QCOMPARE(summary.jobs_simulated, 5);
  }

  void a_steady_period_of_no_length_gives_way_to_the_whole_run() {
    Run run = empty_run();
    run.steady_period = Interval{{1'000}, {1'000}};
    add_job(run, 1'000, 1'050, 1'100).tres.cpus = 40;
    const Summary summary = summarise(run);
    QVERIFY(!summary.period.steady);
    QCOMPARE(summary.period.from.value, 1'000.0);
    QCOMPARE(*summary.cpu_utilisation, 0.5);
  }

  void a_suspended_job_holds_memory_and_gpus_but_no_cpus() {
    Run run = empty_run();
    add_job(run, 0, 0, 100).tres = {.cpus = 40, .memory{2'000}, .gpus = 2};
    run.history.interruptions = {{.attempt = 0, .when{{20}, {50}}, .suspended = true},
                                 {.attempt = 0, .when{{80}, never}, .suspended = true}};
    const Summary summary = summarise(run);
    QCOMPARE(*summary.cpu_utilisation, 0.5);
    QCOMPARE(*summary.memory_utilisation, 0.5);
    QCOMPARE(*summary.gpu_utilisation, 0.25);
    QCOMPARE(*summary.mean_bounded_slowdown, 2.0);

    run.cluster.slurm.memory_is_consumable = false;
    run.cluster.groups[0].gpus.clear();
    QVERIFY(!summarise(run).memory_utilisation);
    QVERIFY(!summarise(run).gpu_utilisation);
  }

  void a_job_counts_once_by_its_last_attempt_even_where_ids_are_reused() {
    Run run = empty_run();
    add_job(run, 0, 0, 50);
    add_job(run, 1, 1, 10).id = {1};
    add_job(run, 2, 2, 3).id = {1};
    add_retry(run, 1, 20, 30);
    add_retry(run, 3, 40, 45).state = JobState::Timeout;
    add_retry(run, 0, 60, 70).state = JobState::Failed;
    run.left_out = {{"no runtime", 4}, {"no CPUs", 1}};
    QCOMPARE(attempt_order(run.history), (std::vector{0, 5, 1, 3, 4, 2}));
    const Summary summary = summarise(run);
    QCOMPARE(summary.jobs_simulated, 3);
    QCOMPARE(summary.jobs_read(), 8);
    QCOMPARE(summary.attempts, 6);
    QCOMPARE(summary.jobs_in(JobState::Requeued), 0);
    for (const JobState state : {JobState::Completed, JobState::Timeout, JobState::Failed}) {
      QCOMPARE(summary.jobs_in(state), 1);
    }
  }

  void a_run_in_which_nothing_starts_has_reasons_and_no_figures() {
    Run run = empty_run();
    QVERIFY(!summarise(run).wait && !summarise(run).cpu_utilisation);
    for (const char* reason : {"b", "c", "a", "c"}) {
      Attempt& job = add_job(run, run.end.value + 1);
      job.state = JobState::Rejected;
      job.reason = Symbol(reason);
    }
    add_job(run, 9).reason = Symbol("PartitionTimeLimit");
    const Summary summary = summarise(run);
    QVERIFY(!summary.wait && !summary.mean_bounded_slowdown && !summary.cpu_utilisation);
    std::string reasons;
    for (const ReasonCount& count : summary.rejection_reasons)
      reasons += count.reason.str() + std::to_string(count.jobs);
    QCOMPARE(reasons, "c2a1b1");
    QCOMPARE(summary.pending_reasons.at(0).reason.str(), "PartitionTimeLimit");
  }

  void validation_sets_the_same_jobs_side_by_side() {
    Run run = replay(1'500, 1'000);
    run.steady_period = Interval{{0}, {2'000}};
    add_job(run, 100, 100, 2'000);
    add_job(run, 100).recorded_start = {9'000};
    add_job(run, 2'001, 9'000, 9'001).recorded_start = {2'001};
    run.left_out = {{"no runtime", 4}};
    const Validation validation = validate(run);
    const Agreement& all = validation.overall;
    QCOMPARE(all.jobs, 100);
    QCOMPARE(all.simulated.wait->mean.value, 1'500.0);
    QCOMPARE(all.recorded.wait->mean.value, 1'000.0);
    QCOMPARE(*all.relative_error(&Statistics::p95), 0.5);
    QCOMPARE(all.job_error->median.value, 500.0);
    QCOMPARE(*all.on_target, 0.0);
    QCOMPARE(*all.simulated.cpu_utilisation, 100 * (500 - 49.5) / (40 * 2'000));
    QCOMPARE(*all.recorded.cpu_utilisation, 100 * (1'000 - 49.5) / (40 * 2'000));
    const NotCompared& others = validation.not_compared;
    QCOMPARE((std::vector{others.no_recorded_start, others.not_started, others.outside_period, others.left_out}),
             (std::vector<std::int64_t>{1, 1, 1, 4}));
  }

  void validation_splits_jobs_into_classes() {
    Run run = replay(100, 100);
    Attempt& big = run.history.attempts[0];
    big.tres = {.cpus = 9, .gpus = 1};
    big.partition = Symbol("gpu");
    big.time_limit = hour;
    big.recorded_start = {400};
    std::string classes;
    for (const Breakdown& breakdown : validate(run).breakdowns) {
      for (const Agreement& jobs : breakdown.classes) {
        QCOMPARE(*jobs.relative_error(&Statistics::mean), jobs.jobs == 1 ? -0.75 : 0.0);
        classes += jobs.name + "=" + std::to_string(jobs.jobs) + ";";
      }
    }
    QCOMPARE(classes, "=99;gpu=1;1 CPU=99;9 to 64 CPUs=1;up to 1 h=1;no limit=99;without GPUs=99;with GPUs=1;");
  }

  void holds_copied_from_the_log_earn_no_trust() {
    Run run = replay(36'000, 37'800);
    for (Attempt& job : run.history.attempts) job.eligible = job.start;
    QCOMPARE(validate(run).trust, Trust::Poor);
    QCOMPARE(*validate(run).overall.on_target, 0.0);
    VERIFY_CONTAINS(validate(run).verdict, "it is 0 s and 30 min");
  }

  void trust_follows_the_error_and_the_jobs_that_did_not_start() {
    QCOMPARE(validate(replay(10'900, 10'000)).trust, Trust::Close);
    QCOMPARE(validate(replay(8'900, 10'000)).trust, Trust::Rough);
    QCOMPARE(validate(replay(4'000, 10'000)).trust, Trust::Poor);
    QCOMPARE(validate(replay(2, 0)).trust, Trust::Close);
    QVERIFY(!validate(replay(2, 0)).overall.relative_error(&Statistics::mean));
    QCOMPARE(validate(empty_run()).trust, Trust::Unknown);

    Run run = replay(100, 100);
    for (int i = 0; i < 10; ++i) add_job(run, 100).recorded_start = {200};
    QCOMPARE(validate(run).trust, Trust::Poor);
    VERIFY_CONTAINS(validate(run).verdict, "10 jobs that really ran did not start here");
  }
};

QTEST_APPLESS_MAIN(MetricsTest)
#include "metrics_test.moc"
