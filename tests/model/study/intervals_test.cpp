#include "model/study/replica.hpp"
#include "model/study/variant.hpp"
#include "tests/support/playing.hpp"
#include "tests/support/queueing.hpp"

using namespace twinrack;
using namespace twinrack::study;
using namespace twinrack::test;

namespace {

constexpr int trials = 200;
constexpr int fewest_covered = 180;
constexpr MarkovQueue queue{.offered = 2.8};

Scene machine_of(int servers) {
  return scene_of(fmt::format(
      "{{policy: fcfs, platform: {{nodes: {{n: {{cores: {}, memory: 1TB}}}}}}, jobs: [{{sbatch: -t 2000}}]}}",
      servers));
}

Run replica_of(Scene scene, const std::vector<MarkovQueue::Arrival>& arrivals, int replica) {
  Job job = scene.workload.jobs.front();
  scene.workload.jobs.clear();
  for (const auto& [submit, runtime] : arrivals) {
    job.submit = job.begin = {submit};
    job.runtime = {runtime};
    scene.workload.jobs.push_back(job);
    ++job.id.number;
  }
  jitter(scene, replica);
  return play(std::move(scene));
}

/// Counts the intervals that hold the truth, and adds up their widths.
struct Coverage {
  double truth = 0;
  int covered = 0;
  double width = 0;

  void add(const Estimate& estimate) {
    covered += *estimate.low <= truth && truth <= *estimate.high ? 1 : 0;
    width += (*estimate.high - *estimate.low) / std::abs(truth) / trials;
  }
  void check(const char* what) const {
    qInfo("%s: %d of %d intervals hold Erlang C's %.0f s; on average they are %.0f%% of it wide", what, covered, trials,
          truth, width * 100);
    QVERIFY(covered >= fewest_covered);
    // Any interval covers if it is wide enough.
    QVERIFY(width < 1);
  }
};

}  // namespace

class IntervalsTest : public QObject {
  Q_OBJECT

private slots:
  void an_interval_is_that_of_the_t_table() {
    // The mean is 3, its standard error the root of a half, and t for 4 degrees of freedom 2.776.
    const Estimate estimate = mean_of(std::vector{1.0, 2.0, 3.0, 4.0, 5.0});
    QCOMPARE(estimate.value, 3.0);
    QVERIFY(std::abs(*estimate.high - 3 - 2.776 * std::sqrt(0.5)) < 1e-3);
    QVERIFY(!mean_of(std::vector{7.0}).low);
  }

  void erlang_c_has_its_textbook_values() {
    // M/M/1: rho / (1 - rho) runtimes. M/M/2: rho^2 / (1 - rho^2).
    QCOMPARE((MarkovQueue{0.8, 1}.mean_wait(1)), 4.0);
    QCOMPARE((MarkovQueue{1.0, 1}.mean_wait(2)), 1 / 3.0);
  }

  void replicas_of_one_log_cover_erlang_c() {
    const Scene four = machine_of(4);
    const Scene five = machine_of(5);
    const Method method{.replicas = 2};
    Coverage wait{queue.mean_wait(4)};
    Coverage change{queue.mean_wait(5) - queue.mean_wait(4)};
    for (int trial = 0; trial < trials; ++trial) {
      const auto arrivals = queue.draw(4'000, trial);
      Samples first;
      Samples second;
      for (int replica = 0; replica < method.replicas; ++replica) {
        const Run baseline = replica_of(four, arrivals, replica);
        first.replicas.push_back(sample_of(baseline, baseline, {}, false));
        second.replicas.push_back(sample_of(replica_of(five, arrivals, replica), baseline, {}, false));
      }
      wait.add(*variant_of("", {}, first, method).figures.mean_wait);
      change.add(*variant_of("", {}, second, method, &first).difference->long_run_change);
    }
    wait.check("the mean wait");
    change.check("the change from a fifth CPU");
  }

  void replicas_that_draw_their_own_jobs_cover_erlang_c() {
    const Scene four = machine_of(4);
    const Method method{.generated = true};
    Coverage wait{queue.mean_wait(4)};
    for (int trial = 0, seed = 1'000; trial < trials; ++trial) {
      Samples samples;
      for (int replica = 0; replica < method.replicas; ++replica) {
        const Run run = replica_of(four, queue.draw(1'000, ++seed), replica);
        samples.replicas.push_back(sample_of(run, run, {}, false));
      }
      wait.add(*variant_of("", {}, samples, method).figures.mean_wait);
    }
    wait.check("the mean wait");
  }
};

QTEST_APPLESS_MAIN(IntervalsTest)
#include "intervals_test.moc"
