// The kernels on real cores, how they are launched, and `twinrack calibrate`. Nothing here depends on how long they
// take.
#include "simgrid/launch/native.hpp"

#include <cmath>
#include <numbers>

#include <nlohmann/json.hpp>

#include "model/work/kernels.hpp"
#include "tests/support/processes.hpp"
#include "tests/support/twinrack_process.hpp"

using namespace twinrack;
using namespace twinrack::test;
namespace fs = std::filesystem;

namespace {

KernelResult run(std::string_view name, std::int64_t size, int iterations, int ranks = 1, int threads = 1,
                 const NativeOptions& options = {}) {
  return run_native(checked({Symbol(name), size, iterations, ranks, threads}), options);
}

/// A shell script that stands in for a launcher. It keeps the arguments of each call, one call to a line.
class MockLauncher {
public:
  MockLauncher(const std::string& name, const std::string& script) {
    const fs::path file = folder_.write(name, "#!/bin/sh\necho \"$@\" >>\"$0.calls\"\n" + script + '\n');
    fs::permissions(file, fs::perms::owner_all);
    calls_ = file.string() + ".calls";
    qputenv("PATH", QByteArray(folder_.path().c_str()) + ':' + qgetenv("PATH"));
  }

  std::string calls() const { return contents(calls_); }

private:
  Scratch folder_;
  fs::path calls_;
};

const std::string succeed = "echo kernel=any seconds=0.25 answer=7 check=passed";

}  // namespace

class NativeTest : public QObject {
  Q_OBJECT

  QByteArray path_ = qgetenv("PATH"), temporary_ = qgetenv("TMPDIR");

private slots:
  void init() {
    qputenv("PATH", path_);
    qputenv("TMPDIR", temporary_.isEmpty() ? "/tmp" : temporary_);
    for (const char* name : {"SLURM_JOB_ID", "SLURMD_NODENAME", "SLURM_MPI_TYPE"}) qunsetenv(name);
  }

  void answers_do_not_depend_on_ranks_or_threads() {
    for (const KernelInfo& kernel : kernels()) {
      // 3 leaves some ranks with nothing.
      for (const std::int64_t size : {3, kernel.name == "sort" ? 50'021 : 101}) {
        const KernelResult few = run(kernel.name, size, 12, kernel.fewest_ranks);
        const KernelResult many = run(kernel.name, size, 12, size == 3 ? 5 : 4, size == 3 ? 1 : 3);
        QCOMPARE(few.failure + many.failure, "");
        QVERIFY2(std::abs(many.answer / few.answer - 1) < 1e-10, std::string(kernel.name).c_str());
      }
    }
  }

  void answers_match_closed_forms() {
    using std::numbers::pi;
    // The mean of 0 to 1,023, and three times that of 1 to 8.
    QCOMPARE(run("triad", 2'048, 3).answer, 511.5 + 3 * 4.5);
    // The sines of a row add up to the cotangent of half their step.
    QCOMPARE(run("jacobi", 49, 10).answer, std::pow(std::cos(pi / 50), 10) / std::pow(49 * std::tan(pi / 100), 2));
    QVERIFY(std::abs(run("montecarlo", 1'000'000, 4).answer - pi) < 0.004);
    QVERIFY(std::abs(run("sort", 100'000, 1).answer - 1 / 3.0) < 0.003);
    QVERIFY(std::abs(run("matmul", 400, 1).answer - 400 / 4.0) < 1);
    QCOMPARE(run("cg", 8, 2'000).answer, run("cg", 8, 64).answer);
  }

  void a_checkpoint_leaves_nothing() {
    const Scratch folder;
    qputenv("TMPDIR", folder.path().c_str());
    QCOMPARE(run("checkpoint", 100'000, 2, 2).failure, "");
    for (const fs::path& left : fs::directory_iterator(folder.path()))
      QVERIFY(!left.filename().string().starts_with("twinrack"));
  }

  void a_kernel_that_takes_too_long_is_stopped() {
    const std::int64_t size = 1'000'000'000 + QCoreApplication::applicationPid();
    const KernelResult result = run("montecarlo", size, 100'000, 2, 1, {.timeout = Seconds{1.5}});
    QVERIFY(result.timed_out);
    VERIFY_CONTAINS(result.failure, "stopped after");
    QTRY_COMPARE(processes_with(std::to_string(size)), 0);
  }

  void the_launcher_dies_with_twinrack() {
    const std::string seconds = "60." + std::to_string(QCoreApplication::applicationPid());
    const MockLauncher mpirun("mpirun", "exec sleep " + seconds);
    QProcess twinrack;
    twinrack.start((bin_dir() / "twinrack").c_str(), {"calibrate"});
    QTRY_COMPARE_WITH_TIMEOUT(processes_with(seconds), 1, 120'000);
    twinrack.kill();
    twinrack.waitForFinished();
    QTRY_COMPARE(processes_with(seconds), 0);
  }

  void failures_give_their_cause() {
    VERIFY_CONTAINS(run("triad", 1'000'000'000'000, 1).failure, "needs 24 TB of memory");
    for (const auto& [script, cause] : {std::pair{"echo ----- >&2; echo no slots >&2; exit 3", "status 3: no slots"},
                                        {"kill -9 $$", "signal 9"},
                                        {"echo hello", "no result"},
                                        {"echo kernel=cg seconds=1 answer=nan check=failed", "failed its own check"}}) {
      const MockLauncher mpirun("mpirun", script);
      VERIFY_CONTAINS(run("cg", 10, 1).failure, cause);
    }
    const Scratch empty;
    qputenv("PATH", empty.path().c_str());
    VERIFY_CONTAINS(run("cg", 10, 1).failure, "mpirun is not on PATH");
  }

  void an_allocation_uses_srun() {
    const MockLauncher srun("srun", succeed);
    qputenv("SLURM_JOB_ID", "12");
    const KernelResult result = run("jacobi", 100, 5, 6, 2, {.hosts = {"a", "b"}});
    QCOMPARE(result.time.value, 0.25);
    QCOMPARE(result.answer, 7.0);
    VERIFY_CONTAINS(srun.calls(), "--nodes=2 --ntasks=6 --ntasks-per-node=3 --cpus-per-task=2 --nodelist=a,b");
    VERIFY_CONTAINS(srun.calls(), "/kernel jacobi 100 5 2\n");
    VERIFY_CONTAINS(run_twinrack(".", {"calibrate"}).err, "not on one of its nodes");
  }

  void a_calibrated_platform_runs() {
    const Scratch folder;
    const Finished calibrated = run_twinrack(folder.path(), {"calibrate", "--repeats", "2", "--out", "here.yaml"});
    QVERIFY2(calibrated.status == 0, calibrated.err.c_str());
    VERIFY_CONTAINS(contents(folder.path("here.yaml")), "# fitted to matmul");
    QCOMPARE(run_twinrack(folder.path(), {"run", "--platform", "here.yaml"}).status, 0);
  }

  void a_second_node_is_measured_and_checked() {
    const MockLauncher mpirun("mpirun", succeed);
    const Scratch folder;
    folder.write("two.yaml", "# Written by `twinrack calibrate` earlier\n");
    const Finished finished = run_twinrack(
        folder.path(), {"calibrate", "--check", "--json", "--repeats=2", "--host=mock-2", "--out=two.yaml"});
    QVERIFY2(finished.status == 0, finished.err.c_str());
    VERIFY_CONTAINS(mpirun.calls(), ":1,mock-2:1 ");
    VERIFY_CONTAINS(contents(folder.path("two.yaml")), "pingpong to the second node");
    const auto json = nlohmann::json::parse(finished.out);
    const double median = json["median_error"];
    std::size_t below = 0;
    for (const auto& one : json["cases"]) {
      QCOMPARE(one["error"].get<double>(), std::abs(one["predicted_s"].get<double>() / 0.25 - 1));
      below += one["error"].get<double>() < median ? 1 : 0;
    }
    QVERIFY(below >= 10 && below <= json["cases"].size() / 2);
  }

  void bad_input_is_refused_before_anything_runs() {
    const MockLauncher mpirun("mpirun", succeed);
    const Scratch folder;
    folder.write("mine.yaml", "name: mine\n");
    for (const char* option : {"--out=mine.yaml", "--out=.", "--out=no/such.yaml", "--osu-bw=mine.yaml",
                               "--gpu-probe=mine.yaml", "--host=a,b", "--platform=phoebe", "--repeats=1"})
      QVERIFY2(run_twinrack(folder.path(), {"calibrate", option}).status == 2, option);
    QCOMPARE(contents(folder.path("mine.yaml")), "name: mine\n");
    QCOMPARE(mpirun.calls(), "");
  }
};

QTEST_GUILESS_MAIN(NativeTest)
#include "native_test.moc"
