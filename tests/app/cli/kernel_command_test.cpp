// `twinrack kernel` and `twinrack export`, as a user runs them.
#include <nlohmann/json.hpp>

#include "model/base/text.hpp"
#include "tests/support/twinrack_process.hpp"

namespace twinrack::test {

class KernelCommandTest : public QObject {
  Q_OBJECT

  Finished twinrack(std::string_view line) const {
    const std::vector<std::string_view> words = split(line, " ");
    return run_twinrack(scratch_.path(), {words.begin(), words.end()});
  }

  Scratch scratch_;

private slots:
  void lists_the_kernels() {
    VERIFY_CONTAINS(twinrack("kernel").out, "conjugate gradients");
    QCOMPARE(nlohmann::json::parse(twinrack("kernel --json").out)["kernels"][0]["name"].get<std::string>(), "triad");
  }

  void shows_three_ways_and_where_each_ran() {
    const Finished run = twinrack("kernel triad --size 1e5");
    QCOMPARE(run.status, 0);
    for (const char* part : {"measured on this machine", "simulated on phoebe", "cost model on phoebe", "100,000"})
      VERIFY_CONTAINS(run.out, part);
  }

  void ping_pong_crosses_the_fabric() {
    const auto json =
        nlohmann::json::parse(twinrack("kernel pingpong --mode smpi --size 8 --set network.latency=10us --json").out);
    QCOMPARE(json["nodes"].get<std::string>(), "n[1-2]");
    QVERIFY(std::abs(json["smpi"]["one_way_s"].get<double>() - 10e-6) < 1e-8);
    QVERIFY(std::abs(json["smpi"]["bytes_per_s"].get<double>() - 8e5) < 1e3);
  }

  void leaves_out_a_native_run_that_does_not_fit() {
    const Finished run = twinrack("kernel montecarlo --size 1e6 --ranks 20 --threads 128 --json");
    QCOMPARE(run.status, 0);
    VERIFY_CONTAINS(run.err, "it is left out");
    const auto json = nlohmann::json::parse(run.out);
    QVERIFY(!json.contains("native") && json.contains("smpi") && json.contains("model"));
  }

  void faults_are_explained_data() {
    QTest::addColumn<QString>("line");
    QTest::addColumn<int>("status");
    QTest::addColumn<QString>("cause");
    const auto row = [](const char* line, int status, const char* cause) {
      QTest::newRow(line) << line << status << cause;
    };
    row("kernel triab", 2, "did you mean 'triad'");
    row("kernel triad --mode smp", 2, "did you mean 'smpi'");
    row("kernel triad --size 0", 2, "whole number from 1");
    row("kernel triad --ranks 1.5", 2, "whole number from 1");
    row("kernel triad --timeout 5", 2, "such as 30s");
    row("kernel pingpong --ranks 1", 2, "from 2");
    row("kernel triad --ranks 5000", 2, "do not fit");
    row("kernel triad --set nodes", 2, "KEY=VALUE");
    row("kernel triad --mode smpi --size 1e12", 1, "use a smaller size");
    row("kernel triad --mode smpi --ranks 20000 --set nodes.n.count=400", 1, "at most 16,384 ranks");
    row("kernel pingpong --mode smpi --iterations 1e9 --timeout 1s", 1, "raise --timeout");
    row("export", 2, "--out is required");
    row("export --out twin --platform nowhere", 2, "phoebe");
  }
  void faults_are_explained() {
    QFETCH(QString, line);
    QFETCH(int, status);
    QFETCH(QString, cause);
    const Finished run = twinrack(line.toStdString());
    VERIFY_CONTAINS(run.err, cause.toStdString());
    QCOMPARE(run.status, status);
  }

  void export_replaces_only_its_own_files() {
    const auto program = scratch_.write("twin/program.c", "mine");
    VERIFY_CONTAINS(twinrack("export --out twin").out, "smpirun -platform twin/platform.xml -hostfile twin/hostfile");
    QCOMPARE(twinrack("export --out twin --set nodes.n.count=21").status, 0);
    VERIFY_CONTAINS(contents(scratch_.path("twin/hostfile")), "\nn21\n");
    QCOMPARE(contents(program), "mine");

    for (const std::string name : {"twin/hostfile", "twin/platform.xml"}) {
      const std::string exported = contents(scratch_.path(name));
      scratch_.write(name, "\n" + exported);
      const Finished run = twinrack("export --out twin");
      QCOMPARE(run.status, 2);
      VERIFY_CONTAINS(run.err, "would overwrite");
      QCOMPARE(contents(scratch_.path(name)), "\n" + exported);
      scratch_.write(name, exported);
    }
    QCOMPARE(twinrack("export --out twin/program.c").status, 2);
  }

  void export_quotes_its_folder() {
    VERIFY_CONTAINS(run_twinrack(scratch_.path(), {"export", "--out", "it's $here"}).out,
                    R"(cd -- 'it'\''s $here' && smpirun -platform platform.xml)");
  }
};

}  // namespace twinrack::test

QTEST_GUILESS_MAIN(twinrack::test::KernelCommandTest)
#include "kernel_command_test.moc"
