#include <QProcess>

#include <fmt/format.h>

#include "tests/support/test_files.hpp"

using namespace twinrack::test;

namespace {

/// AddressSanitizer itself needs more address space than that.
#ifdef __SANITIZE_ADDRESS__
constexpr std::string_view memory_cap;
#else
constexpr std::string_view memory_cap = "ulimit -v 1000000;";
#endif

std::string repeated(std::string_view text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

}  // namespace

/// Gives the real program, under a cap of 1 GB, what docs/limits.md says that it refuses.
class InputLimitsTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

  /// The exit status, and then all that was printed.
  std::string result_of(std::string_view command) const {
    QProcess shell;
    shell.setWorkingDirectory(scratch_.path().c_str());
    shell.setProcessChannelMode(QProcess::MergedChannels);
    shell.start("sh", {"-c", fmt::format("PATH=\"$TWINRACK_BIN_DIR:$PATH\"; {} {}", memory_cap, command).c_str()});
    shell.closeWriteChannel();
    shell.waitForFinished(300'000);
    return fmt::format("status {}: {}", shell.exitCode(), shell.readAll().toStdString());
  }

private slots:
  void initTestCase() {
    std::string aliases = "a0: &a0 [x, x]\n";
    for (int level = 1; level < 20; ++level)
      aliases += fmt::format("a{0}: &a{0} [{1}x]\n", level, repeated(fmt::format("*a{}, ", level - 1), 9));
    scratch_.write("aliases.yaml", aliases);
    scratch_.write("deep.yaml", "jobs: " + repeated("[", 100'000));
    scratch_.write("deep.json", R"({"meta": 1, "jobs": )" + repeated("[", 100'000));
    scratch_.write("hosts.yaml", "nodes: {n: {names: 'n[1-999999999]', memory: 1GB}}\n");
    scratch_.write("hosts.conf", "NodeName=n[1-999999999]\n");
    scratch_.write("event.yaml", "events: [{do: 'scontrol update NodeName=n[1-999999999] State=DOWN Reason=x'}]\n");
    scratch_.write("array.yaml", "jobs: [{sbatch: --array=1-999999999, runs: 1s}]\n");
    scratch_.write("array.sacct", "JobID|Submit|Elapsed|NCPUS\n1_[1-999999999]|2027-01-01|1:00|1\n");
    scratch_.write("a.conf", "ClusterName=a\nInclude b.conf\n");
    scratch_.write("b.conf", "Include a.conf\n");
    scratch_.write("sets.conf", fmt::format("NodeName=n\nNodeSet=s Nodes={}\nPartitionName=p Nodes={}\n",
                                            repeated("n,", 100'000), repeated("s,", 100'000)));
    QCOMPARE(result_of("yes '1 0 5 100 8 90 1 8 200 2 1 1 1 1 1 1 -1 -1' | head -n 25000 | gzip > part.gz"),
             "status 0: ");
    scratch_.write("bomb.gz", repeated(contents(scratch_.path("part.gz")), 4'000));
  }

  void is_refused_data() {
    QTest::addColumn<QByteArray>("cause");
    const auto add = [](const char* cause, std::initializer_list<const char*> commands) {
      for (const char* command : commands) QTest::newRow(command) << QByteArray(cause);
    };
    add("more than 1,000,000 nodes", {"twinrack inspect hosts.yaml", "twinrack run --platform hosts.conf",
                                      "twinrack run event.yaml", "twinrack run --set 'down=n[1-999999999]'"});
    add("from 0 to 1000000", {"twinrack run --set nodes.n.count=999999999"});
    add("from 1 to 5000000", {"twinrack run --set workload.jobs=1000000000000"});
    add("bad JobID", {"twinrack inspect array.sacct"});
    add("form a loop", {"twinrack inspect a.conf"});
    add("NodeSets are past the limit", {"twinrack inspect sets.conf"});
    add("past the limit for YAML", {"twinrack run aliases.yaml", "twinrack sweep aliases.yaml",
                                    "twinrack run --set \"jobs=$(cat aliases.yaml)\""});
    add("nested", {"twinrack run deep.yaml", "twinrack lesson deep.yaml", "twinrack inspect deep.json"});
    add("unpacks to over",
        {"twinrack inspect bomb.gz", "twinrack run --workload bomb.gz", "twinrack run --platform bomb.gz"});
    add("not a text file", {"twinrack inspect /dev/zero"});
    add("over the limit of 128 MB", {"yes | twinrack run --platform /dev/stdin"});
    add("a line over the limit",
        {"(echo 'JobID|Submit|Elapsed|NCPUS'; tr '\\0' a </dev/zero) | twinrack run --workload /dev/stdin"});
  }
  void is_refused() {
    QFETCH(QByteArray, cause);
    const std::string result = result_of(QTest::currentDataTag());
    VERIFY_CONTAINS(result, "status 2: ");
    VERIFY_CONTAINS(result, cause.toStdString());
  }

  void a_huge_array_is_rejected_as_slurm_rejects_it() {
    const std::string result = result_of("twinrack run array.yaml");
    VERIFY_CONTAINS(result, "status 0: ");
    VERIFY_CONTAINS(result, "Invalid job array specification");
  }
};

QTEST_GUILESS_MAIN(InputLimitsTest)
#include "input_limits_test.moc"
