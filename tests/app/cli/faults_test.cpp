// The commands under kills, full disks, closed streams and careless --out.
#include <csignal>

#include "tests/support/file_tree.hpp"
#include "tests/support/processes.hpp"
#include "tests/support/twinrack_process.hpp"

using namespace twinrack;
using namespace twinrack::test;
namespace fs = std::filesystem;

namespace {

constexpr int patience_ms = 120'000;

constexpr std::string_view scene = R"(
platform: {nodes: {n: {count: 2, cores: 4, memory: 8GB}}}
workload: {duration: 2d, jobs: 60}
)";

}  // namespace

class FaultsTest : public QObject {
  Q_OBJECT

  std::optional<Scratch> scratch_;

  void start(QProcess& bash, const QString& line) const {
    bash.setWorkingDirectory(scratch_->path().c_str());
    bash.setProcessChannelMode(QProcess::MergedChannels);
    bash.setChildProcessModifier([] { std::signal(SIGINT, SIG_DFL); });
    bash.start("bash", {"-c", "PATH=$TWINRACK_BIN_DIR:$PATH; " + line});
  }

  /// What a line of bash prints, and then "status N".
  std::string outcome_of(const QString& line) const {
    QProcess bash;
    start(bash, line + "; echo status $?");
    bash.waitForFinished(patience_ms);
    return bash.readAll().toStdString();
  }

  /// Without the simulations that a study keeps to resume from.
  Tree files() const {
    Tree tree = tree_of(scratch_->path());
    std::erase_if(tree, [](const auto& entry) { return entry.first.find("twinrack-work") != std::string::npos; });
    return tree;
  }

  static void add_commands_that_save() {
    QTest::addColumn<QString>("command");
    QTest::addColumn<QString>("change");
    QTest::newRow("run") << "twinrack run scene.yaml"
                         << " --seed 2";
    QTest::newRow("sweep") << "twinrack sweep sweep.yaml"
                           << " --seed 2";
    QTest::newRow("plan") << "twinrack plan plan.yaml"
                          << " --seed 2";
    QTest::newRow("report") << "twinrack report scene.yaml"
                            << " --seed 2";
    QTest::newRow("export") << "twinrack export"
                            << " --set nodes.n.count=30";
    QTest::newRow("calibrate") << "PATH=$PWD/mock:$PATH twinrack calibrate --repeats 2"
                               << " --host mock-2";
  }

private slots:
  void init() {
    scratch_.emplace();
    scratch_->write("scene.yaml", scene);
    scratch_->write("sweep.yaml", std::string(scene) + "replicas: 1\nvary: {nodes.n.count: [1, 3, 4]}");
    scratch_->write("plan.yaml", std::string(scene) +
                                     "replicas: 2\ntargets: [mean wait under 100d]\n"
                                     "prices: {items: {node: {nodes: n, price: 1, most: 1}}}");
    fs::permissions(scratch_->write("mock/mpirun", "#!/bin/sh\necho kernel=any seconds=0.25 answer=7 check=passed\n"),
                    fs::perms::owner_all);
  }

  void a_full_disk_leaves_the_earlier_result_data() { add_commands_that_save(); }
  void a_full_disk_leaves_the_earlier_result() {
    QFETCH(QString, command);
    QFETCH(QString, change);
    VERIFY_CONTAINS(outcome_of(command + " --out out"), "status 0");
    const Tree before = files();
    const std::string outcome = outcome_of("ulimit -f 1; " + command + change + " --out out");
    VERIFY_CONTAINS(outcome, "File too large");
    VERIFY_CONTAINS(outcome, "status 1\n");
    QVERIFY(files() == before);
  }

  void out_overwrites_nothing_of_the_users_data() { add_commands_that_save(); }
  void out_overwrites_nothing_of_the_users() {
    QFETCH(QString, command);
    for (const char* name : {"summary.json", "result.json", "platform.xml"}) {
      scratch_->write(name, R"({"format": 1})");
      scratch_->write(std::string("theirs/") + name, R"({"format": 1})");
    }
    fs::create_symlink("theirs", scratch_->path("link"));
    fs::create_symlink("nowhere", scratch_->path("dangling"));
    const Tree before = tree_of(scratch_->path());
    for (const char* out : {".", "theirs", "link", "dangling", "scene.yaml", "scene.yaml/below", "/dev/null"})
      VERIFY_CONTAINS(outcome_of(command + " --out " + out), "error: " + std::string(out));
    QVERIFY(tree_of(scratch_->path()) == before);
  }

  void a_closed_or_full_output_is_an_error_and_costs_no_file_data() { add_commands_that_save(); }
  void a_closed_or_full_output_is_an_error_and_costs_no_file() {
    QFETCH(QString, command);
    for (const char* streams : {">&-", ">/dev/full", "<&- >&- 2>&-"}) {
      VERIFY_CONTAINS(outcome_of("rm -rf out; " + command + " --out out " + streams), "status 1\n");
      const Tree saved = files();
      QVERIFY(std::ranges::any_of(
          saved, [](const auto& file) { return file.first.starts_with("out") && !file.second.empty(); }));
    }
  }

  void runs_at_once_leave_one_of_them_whole() {
    for (int round = 0; round < 2; ++round) {
      QCOMPARE(outcome_of("seq 4 | xargs -P 4 -n 1 twinrack run scene.yaml --out out --seed >/dev/null"), "status 0\n");
      VERIFY_CONTAINS(outcome_of("twinrack run out --out again"), "status 0");
      for (const char* name : {"jobs.csv", "run.msgpack"})
        QVERIFY(contents(scratch_->path("out") / name) == contents(scratch_->path("again") / name));
      scratch_->write("out/notes.txt", "mine");
    }
  }

  void nothing_outlives_a_command_data() {
    QTest::addColumn<QString>("command");
    QTest::addColumn<int>("processes");
    QTest::newRow("mpirun") << "kernel montecarlo --mode native --ranks 2 --size" << 4;
    QTest::newRow("smpirun") << "kernel montecarlo --mode smpi --size" << 3;
    QTest::newRow("workers") << "sweep sweep.yaml --workers 1 --set workload.jobs=1000000 --seed" << 2;
  }
  void nothing_outlives_a_command() {
    QFETCH(QString, command);
    QFETCH(int, processes);
    const std::string mark = std::to_string(2'000'000'000 + QCoreApplication::applicationPid());
    for (const int signal : {SIGINT, SIGKILL}) {
      QProcess twinrack;
      start(twinrack, "exec twinrack " + command + ' ' + mark.c_str());
      QTRY_VERIFY_WITH_TIMEOUT(processes_with(mark) >= processes, patience_ms);
      kill(static_cast<pid_t>(twinrack.processId()), signal);
      QVERIFY(twinrack.waitForFinished(patience_ms));
      QTRY_COMPARE_WITH_TIMEOUT(processes_with(mark), 0, 10'000);
      QVERIFY(!fs::exists(scratch_->path("sweep-results/result.json")));
    }
  }
};

QTEST_GUILESS_MAIN(FaultsTest)
#include "faults_test.moc"
