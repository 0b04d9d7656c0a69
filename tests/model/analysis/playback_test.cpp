#include "model/analysis/playback.hpp"

#include <QTest>
#include <algorithm>
#include <random>

#include "model/analysis/allocation.hpp"
#include "model/analysis/summary.hpp"
#include "tests/support/made_up_run.hpp"

using namespace twinrack;

namespace {

using Ids = std::vector<AttemptId>;

Run run_until(double end) {
  Run run = test::empty_run();
  run.end = {end};
  return run;
}

Attempt job(double submit, double start, double end) {
  return {.submit = {submit},
          .eligible = {submit},
          .start = {start},
          .end = {end},
          .tres = {.cpus = 10, .memory = {200}, .gpus = 1, .nodes = 1},
          .state = JobState::Completed};
}

Run random_run(unsigned seed) {
  std::mt19937 random(seed);
  const auto up_to = [&](unsigned limit) { return static_cast<double>(random() % limit); };
  Run run = run_until(400);
  for (AttemptId id = 0; id < static_cast<int>(1 + seed * 7); ++id) {
    const double submit = up_to(200);
    const double start = submit + up_to(3) * up_to(40);
    const double end = start + up_to(100);
    run.history.attempts.push_back(id % 7 == 6 ? job(submit, never.value, end) : job(submit, start, end));
    if (id % 7 == 3 && end - start > 10)
      run.history.interruptions.push_back({id, no_attempt, {{start + 2}, {end - 3}}, true});
  }
  return run;
}

Ids sorted(Ids ids) {
  std::ranges::sort(ids);
  return ids;
}

}  // namespace

class PlaybackTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void agrees_with_looking_at_every_job() {
    for (unsigned seed = 0; seed < 20; ++seed) {
      const Playback playback(random_run(seed));
      const AllocationCurves held = allocation_curves(playback);
      for (int step = 0; step < 200; ++step) {
        const Seconds now{static_cast<double>(step * 137 % 400)};
        Ids pending, allocated;
        double cpus = 0;
        for (AttemptId id = 0; id < std::ssize(playback.run().history.attempts); ++id) {
          const Attempt& attempt = playback.attempt(id);
          if (attempt.submit <= now && now < attempt.start && now < attempt.end) pending.push_back(id);
          if (attempt.start <= now && now < attempt.end) allocated.push_back(id);
          if (playback.state_at(id, now) == JobState::Running) cpus += 10;
        }
        QCOMPARE(sorted(playback.queue_at(now)), pending);
        QCOMPARE(sorted(playback.allocated_at(now)), allocated);
        QCOMPARE(held.pending.at(now), static_cast<double>(pending.size()));
        QCOMPARE(held.gpus.at(now), static_cast<double>(allocated.size()));
        QCOMPARE(held.cpus.at(now), cpus);
      }
    }
  }

  void curves_have_the_summarys_means() {
    const Playback playback(random_run(11));
    const Summary summary = summarise(playback.run());
    const Interval period{summary.period.from, summary.period.to};
    QCOMPARE(allocation_curves(playback).cpus.means(period, 1)[0] / 40, *summary.cpu_utilisation);
    QCOMPARE(allocation_curves(playback).memory.means(period, 1)[0] / 4'000, *summary.memory_utilisation);
    QCOMPARE(allocation_curves(playback).gpus.means(period, 1)[0] / 8, *summary.gpu_utilisation);
  }

  void a_suspended_job_gives_up_only_its_cpus() {
    Run run = run_until(100);
    run.history.attempts = {job(0, 0, 100)};
    run.history.interruptions = {{.attempt = 0, .when = {{25}, {75}}, .suspended = true}};
    const Playback playback(run);
    QCOMPARE(playback.state_at(0, {25}), JobState::Suspended);
    QCOMPARE(playback.state_at(0, {75}), JobState::Running);
    QCOMPARE(playback.state_at(0, {100}), JobState::Completed);
    QCOMPARE(allocation_curves(playback).cpus.means({{0}, {150}}, 3), (std::vector<double>{5, 5, 0}));
    QCOMPARE(allocation_curves(playback).memory.means({{0}, {150}}, 3), (std::vector<double>{200, 200, 0}));
  }

  void gives_the_reason_of_the_moment() {
    Run run = run_until(100);
    run.history.attempts = {job(0, 50, 60), job(0, 60, 70)};
    run.history.waits = {{.at = {5}, .attempt = 1, .reason = Reason::Priority},
                         {.at = {5}, .attempt = 0, .reason = Reason::Resources},
                         {.at = {50}, .attempt = 1, .reason = Reason::Resources}};
    const Playback playback(run);
    QCOMPARE(playback.wait_at(1, {4}).code.str(), "None");
    QCOMPARE(playback.wait_at(1, {49}).reason, Reason::Priority);
    QCOMPARE(playback.wait_at(1, {50}).reason, Reason::Resources);
    QCOMPARE(playback.wait_at(0, {49}).reason, Reason::Resources);
  }

  void orders_the_queue_by_eligibility_tier_and_priority() {
    Run run = run_until(200);
    run.cluster.partitions = {{.name = Symbol("urgent"), .priority_tier = 5}};
    run.history.attempts.assign(4, job(0, 100, 200));
    run.history.attempts[0].eligible = {90};
    run.history.attempts[3].partition = Symbol("urgent");
    run.history.priorities = {{{0}, 0, 900}, {{0}, 1, 50}, {{0}, 2, 0}, {{100}, 1, 50}, {{100}, 2, 100}};
    const Playback playback(run);
    QCOMPARE(playback.queue_at({40}), (Ids{3, 1, 2, 0}));
    QCOMPARE(playback.queue_at({60}), (Ids{3, 2, 1, 0}));
    QCOMPARE(playback.queue_at({95}), (Ids{3, 0, 2, 1}));
  }

  void a_rejected_job_never_queues_and_a_stuck_one_stays() {
    Run run = run_until(10);
    run.history.attempts.assign(2, job(5, never.value, never.value));
    run.history.attempts[0].state = JobState::Rejected;
    run.history.attempts[1].state = JobState::Pending;
    const Playback playback(run);
    QCOMPARE(playback.queue_at({10}), Ids{1});
    QCOMPARE(playback.submissions({{0}}).size(), 1U);
    QCOMPARE(playback.state_at(1, {4}), std::nullopt);
  }

  void steps_from_event_to_event() {
    Run run = run_until(90);
    run.history.attempts = {job(10, 20, 90), job(10, 10, 30)};
    run.history.outages = {{.when = {{40}}}};
    const Playback playback(run);
    std::vector<double> moments;
    for (Seconds now = playback.next_event({0}); now != never; now = playback.next_event(now))
      moments.push_back(now.value);
    QCOMPARE(moments, (std::vector<double>{10, 20, 30, 40, 90}));
  }

  void a_run_without_jobs_has_a_span() {
    const Playback playback(run_until(0));
    QVERIFY(playback.span().from < playback.span().to);
    QVERIFY(playback.queue_at({0}).empty());
    QCOMPARE(allocation_curves(playback).cpus.means(playback.span(), 2), (std::vector<double>{0, 0}));
  }
};

QTEST_APPLESS_MAIN(PlaybackTest)
#include "playback_test.moc"
