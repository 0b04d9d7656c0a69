#include "model/analysis/actual_use.hpp"

#include "model/formats/open_run.hpp"
#include "tests/support/twinrack_process.hpp"

using namespace twinrack;

class ActualUseTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void curves_follow_from_the_work() {
    const test::Scratch scratch;
    scratch.write("scene.yaml", R"(
platform:
  nodes: {n: {count: 2, cores: 8, memory: 16GB, power: {idle: 100W, busy: 180W}}}
  storage: {read_bandwidth: 2GB/s, write_bandwidth: 1GB/s}
jobs:
  - {sbatch: -c 8 --mem=8G, work: {read: 200GB, cpu: 200s, threads: 2, write: 50GB, memory: 2GB}}
  - {sbatch: -c 4 --mem=4G, runs: 150s}
  - {on: login, at: 10s, work: {cpu: 5s}}
)");
    QCOMPARE(test::run_twinrack(scratch.path(), {"run", "scene.yaml", "--out", "run"}).err, "");
    const Playback playback(open_run(scratch.path("run")));
    const ActualUse use(playback);
    const ActualUse::Curves& curves = use.curves();
    const auto near = [](double value, double expected) {
      return std::abs(value - expected) <= 1e-3 * expected + 1e-3;
    };
    // The first job reads for 100 s, computes for 100 s on 2 of its 8 cores, and writes for 50 s.
    QVERIFY(near(curves.read.at({50}), 2e9) && near(curves.written.at({50}), 0));
    QVERIFY(near(curves.read.at({220}), 0) && near(curves.written.at({220}), 1e9));
    QVERIFY(near(curves.cpus.at({120}), 2 + 4) && near(curves.cpus.at({170}), 2));
    QVERIFY(near(curves.memory.at({120}), (2 + 4) * 1024));
    QVERIFY(near(curves.above_idle.at({120}), 10 * (2 + 4)));
    QCOMPARE(use.idle_power(), Watts{200});
    QVERIFY(near(use.at(0, {120}).cores, 0.25) && near(use.at(0, {120}).memory, 0.25));
    QVERIFY(near(use.efficiency(0).value_or(0), 200.0 / (8 * 250)));
    QVERIFY(!use.efficiency(1) && !use.uses_network());
    QCOMPARE(use.on_login_node({11}), std::vector{2});
  }
};

QTEST_GUILESS_MAIN(ActualUseTest)
#include "actual_use_test.moc"
