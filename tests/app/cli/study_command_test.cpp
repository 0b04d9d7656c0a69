#include <QFloat16>  // Qt Test asks whether a Json converts to one, which needs the whole type.
#include <nlohmann/json.hpp>

#include "model/base/text.hpp"
#include "model/formats/bundled.hpp"
#include "tests/support/queueing.hpp"
#include "tests/support/test_slurm.hpp"

using namespace twinrack;
using namespace twinrack::test;
namespace fs = std::filesystem;
using Json = nlohmann::json;
using Arguments = std::vector<std::string>;

namespace {

constexpr std::string_view small_sweep = R"(
platform: phoebe
workload: {duration: 2d, load: 0.9}
replicas: 2
vary: {nodes.n.count: {from: 16, to: 25}, policy: [slurm, easy]}
)";

Json json_of(const Scratch& scratch, Arguments arguments) {
  arguments.emplace_back("--json");
  const Finished finished = run_twinrack(scratch.path(), arguments);
  if (finished.status != 0) qFatal("%s", finished.err.c_str());
  return Json::parse(finished.out);
}

std::string error_from(const Scratch& scratch, const Arguments& arguments) {
  const Finished finished = run_twinrack(scratch.path(), arguments);
  return finished.status == 2 ? finished.err : "status " + std::to_string(finished.status);
}

/// Starts a sweep, and returns once `simulations` of it are done.
void start_sweep(QProcess& sweep, const Scratch& scratch, int simulations) {
  sweep.setWorkingDirectory(scratch.path().c_str());
  sweep.start((bin_dir() / "twinrack").c_str(), {"sweep", "s.yaml", "--progress", "--workers", "2"});
  sweep.setReadChannel(QProcess::StandardError);
  const QByteArray awaited = "progress " + QByteArray::number(simulations) + ' ';
  for (QByteArray seen; !seen.contains(awaited) && sweep.waitForReadyRead(120'000);) seen += sweep.readAll();
}

}  // namespace

class StudyCommandTest : public QObject {
  Q_OBJECT

private slots:
  void the_mean_wait_is_erlang_c_data() {
    QTest::addColumn<int>("servers");
    QTest::addColumn<double>("offered");
    QTest::addColumn<QString>("policy");
    QTest::newRow("M/M/1") << 1 << 0.5 << "fcfs";
    QTest::newRow("M/M/4") << 4 << 2.8 << "slurm";
    QTest::newRow("M/M/16") << 16 << 12.8 << "easy";
  }
  void the_mean_wait_is_erlang_c() {
    QFETCH(int, servers);
    QFETCH(double, offered);
    QFETCH(QString, policy);
    const Scratch scratch;
    const MarkovQueue queue{offered};
    scratch.write("q.swf", queue.swf(servers, 400'000, 1));
    const double wait =
        json_of(scratch, {"run", "--workload", "q.swf", "--policy", policy.toStdString()})["mean_wait_s"];
    qInfo("%.0f s against Erlang C's %.0f s", wait, queue.mean_wait(servers));
    QVERIFY(std::abs(wait / queue.mean_wait(servers) - 1) < 0.05);
  }

  void a_third_more_nodes_is_better_and_no_change_is_unclear() {
    const Scratch scratch;
    json_of(scratch, {"run", "--out", "today"});
    json_of(scratch, {"run", "--set", "nodes.n.count=27", "--out", "more"});
    const Json better = json_of(scratch, {"compare", "today", "more", "--out", "result"});
    QCOMPARE(better["verdict"], "better");
    QCOMPARE(better["second"]["difference"]["jobs"], better["first"]["jobs"]);
    QCOMPARE(Json::parse(contents(scratch.path("result/result.json"))), better);
    QCOMPARE(json_of(scratch, {"compare", "more", "today", "--replicas", "4"})["verdict"], "worse");
    QCOMPARE(json_of(scratch, {"compare", "today", "phoebe-week", "--replicas", "3"})["verdict"], "unclear");
  }

  void one_replica_is_the_run_itself() {
    const Scratch scratch;
    scratch.write("s.yaml", "{workload: {duration: 2d}, policy: easy, replicas: 1, vary: {nodes.n.count: [18]}}");
    const double swept = json_of(scratch, {"sweep", "s.yaml"})["variants"][0]["mean_wait_s"]["value"];
    QCOMPARE(swept, json_of(scratch, {"run", "s.yaml", "--set", "nodes.n.count=18"})["mean_wait_s"].get<double>());
  }

  void a_killed_sweep_resumes_to_the_same_result() {
    const Scratch scratch;
    scratch.write("s.yaml", small_sweep);
    QProcess sweep;
    start_sweep(sweep, scratch, 21);
    sweep.kill();
    sweep.waitForFinished();
    // As if a file had been half written.
    fs::resize_file(fs::directory_iterator(scratch.path("s-results/twinrack-work"))->path(), 100);
    const Finished resumed = run_twinrack(scratch.path(), {"sweep", "s.yaml"});
    VERIFY_CONTAINS(resumed.err, "already held");
    QCOMPARE(resumed.out, run_twinrack(scratch.path(), {"sweep", "s.yaml", "--workers", "1", "--out", "whole"}).out);
    for (const std::string file : {"result.json", "result.csv"}) {
      QCOMPARE(contents(scratch.path("s-results/" + file)), contents(scratch.path("whole/" + file)));
    }
  }

  void workers_die_with_their_parent() {
    const Scratch scratch;
    scratch.write("s.yaml", "{workload: {duration: 1d, load: 3}, replicas: 1, vary: {workload.duration: [200d]}}");
    QProcess sweep;
    start_sweep(sweep, scratch, 1);
    const std::string children = fmt::format("/proc/{0}/task/{0}/children", sweep.processId());
    QTRY_VERIFY(!contents(children).empty());
    const std::string status = fmt::format("/proc/{}/stat", trimmed(contents(children)));
    QVERIFY(!contents(status).empty());
    sweep.kill();
    sweep.waitForFinished();
    QTRY_VERIFY(contents(status).empty() || contents(status).find(") Z ") != std::string::npos);
  }

  void nothing_is_reused_after_a_change() {
    const Scratch scratch;
    const MarkovQueue queue{1.8};
    const auto conf = [](int cpus) { return fmt::format("NodeName=n1 CPUs={} RealMemory=9999\n", cpus); };
    scratch.write("slurm.conf",
                  "SelectType=select/cons_tres\nInclude nodes.conf\nPartitionName=p Nodes=ALL Default=YES\n");
    scratch.write("nodes.conf", conf(2));
    scratch.write("q.swf", queue.swf(2, 300, 1));
    scratch.write("other.swf", queue.swf(2, 300, 2));
    const std::string study =
        "platform: slurm.conf\nworkload: q.swf\nreplicas: 2\nvary: {workload: [q.swf, other.swf]}\n";
    scratch.write("s.yaml", study);
    Json last = json_of(scratch, {"sweep", "s.yaml"});
    for (const auto& [file, text] :
         std::vector<std::pair<std::string, std::string>>{{"q.swf", queue.swf(2, 300, 3)},
                                                          {"other.swf", queue.swf(2, 300, 4)},
                                                          {"nodes.conf", conf(3)},
                                                          {"s.yaml", study + "targets: [mean wait under 1h]"}}) {
      scratch.write(file, text);
      const Json again = json_of(scratch, {"sweep", "s.yaml"});
      QVERIFY(again["variants"] != last["variants"]);
      QCOMPARE(again, json_of(scratch, {"sweep", "s.yaml", "--out", file + "-fresh"}));
      last = again;
    }
  }

  void a_failed_variant_does_not_take_the_rest() {
    const Scratch scratch;
    scratch.write("s.yaml", R"(
workload: {duration: 6h, load: 3, jobs: 100}
replicas: 1
timeout: 2s
variants: {typo: {nodes.m.count: 2}, endless: {workload.jobs: 300000}, "=1+1": {nodes.n.count: 30}})");
    const Json variants = json_of(scratch, {"sweep", "s.yaml"})["variants"];
    VERIFY_CONTAINS(variants[0]["failure"].get<std::string>(), "there is no node group 'm'");
    VERIFY_CONTAINS(variants[1]["failure"].get<std::string>(), "`timeout` of 2 s");
    QVERIFY(variants[2]["difference"]["change_s"]["value"] < 0);
    const std::string csv = contents(scratch.path("s-results/result.csv"));
    VERIFY_CONTAINS(csv, "\ntypo,failed,");
    VERIFY_CONTAINS(csv, "\n'=1+1,");
  }

  void bad_usage_is_refused() {
    const Scratch scratch;
    scratch.write("typo.yaml", "{scene: backfill, vary: {node.n.count: [1, 2]}}");
    scratch.write("mine/result.json", "my own");
    scratch.write("notes/todo.txt", "my own");
    VERIFY_CONTAINS(error_from(scratch, {"sweep", "typo.yaml"}), "did you mean 'nodes'?");
    VERIFY_CONTAINS(error_from(scratch, {"sweep", "typo.yaml", "--out", "mine"}), "twinrack did not write it");
    VERIFY_CONTAINS(error_from(scratch, {"sweep", "typo.yaml", "--out", "notes"}), "is not a twinrack study");
    QCOMPARE(contents(scratch.path("mine/result.json")), "my own");
    VERIFY_CONTAINS(error_from(scratch, {"sweep"}), "walltime-cap");
    VERIFY_CONTAINS(error_from(scratch, {"sweep", "what-to-buy"}), "twinrack plan");
    VERIFY_CONTAINS(error_from(scratch, {"plan", "walltime-cap"}), "twinrack sweep");
    VERIFY_CONTAINS(error_from(scratch, {"compare", "backfill"}), "give a second run");
    VERIFY_CONTAINS(error_from(scratch, {"compare", "backfill", "nowhere"}), "'nowhere' is not a file");
    VERIFY_CONTAINS(error_from(scratch, {"compare", "in-the-loop", "in-the-loop"}), "real cores");
  }

  void every_bundled_study_runs() {
    const Scratch scratch;
    QVERIFY(bundled_names(Bundled::Study).size() >= 8);
    for (const std::string& name : bundled_names(Bundled::Study)) {
      const bool is_plan = name == "what-to-buy";
      Arguments command{"sweep", name, "--replicas", "1"};
      if (is_plan) command = {"plan", name, "--replicas", "2", "--set", "workload.duration=1d"};
      const Json result = json_of(scratch, command);
      QCOMPARE(json_of(scratch, {"inspect", name})["variants"], is_plan ? 0 : result["variants"].size());
      bool changes_waits = false;
      for (const Json& variant : result[is_plan ? "options" : "variants"]) {
        QCOMPARE(variant["failure"], "");
        QCOMPARE(variant["notes"], Json::array());
        if (variant["difference"].is_null()) continue;
        QVERIFY2(variant["difference"]["same_jobs"], name.c_str());
        changes_waits |= variant["difference"]["change_s"]["value"] != 0;
      }
      QVERIFY2(changes_waits, name.c_str());
      if (is_plan) VERIFY_CONTAINS(result["assumptions"][0].get<std::string>(), "examples");
    }
  }

  void a_job_array_gives_the_same_result() {
    SKIP_WITHOUT_SLURM();
    const TestSlurm slurm({.policy =
                               "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nNodeName=n[1-2] CPUs=1\n"
                               "PartitionName=all Nodes=ALL Default=YES\nPartitionName=shut Nodes=ALL State=DOWN"});
    std::string study(small_sweep);
    std::ofstream(slurm.home("alice") / "s.yaml") << study.insert(study.find("easy") + 4, ", lottery");
    const auto sweep = [&](const std::string& out, Arguments options) {
      options.insert(options.begin(),
                     {slurm.twinrack(), "sweep", "s.yaml", "--json", "--out", out, "--set", "title=it's $HOME"});
      return options;
    };
    const std::string here = slurm.output(sweep("here", {}), "alice");
    QCOMPARE(slurm.output(sweep("100%j there", {"--slurm", "--workers", "3", "--sbatch=-t 5"}), "alice"), here);
    VERIFY_CONTAINS(slurm.output({"scontrol", "show", "job"}), "ArrayTaskId=2");
    VERIFY_CONTAINS(slurm.run(sweep("refused", {"--slurm", "--sbatch=-p none"}), "alice").err, "invalid partition");

    // An array that is cancelled by another hand ends the wait, and one whose submitter is stopped is cancelled.
    const auto is_queued = [&] { return !slurm.output({"squeue", "-h", "-p", "shut"}).empty(); };
    QProcess waiting;
    slurm.start(waiting, sweep("shut", {"--slurm", "--sbatch=-p shut"}), "alice");
    QVERIFY(TestSlurm::eventually(is_queued));
    slurm.output({"scancel", "-p", "shut"});
    QVERIFY(waiting.waitForFinished(120'000));
    VERIFY_CONTAINS(waiting.readAllStandardError().toStdString(), "it was cancelled");
    const Finished stopped =
        slurm.run({"sh", "-c", R"("$@" & until squeue -h -p shut | grep -q .; do sleep 0.2; done; kill $!; wait)", "sh",
                   slurm.twinrack(), "sweep", "s.yaml", "--slurm", "--sbatch=-p shut"},
                  "alice");
    VERIFY_CONTAINS(stopped.err, "is cancelled");
    QVERIFY(!is_queued());
  }
};

QTEST_GUILESS_MAIN(StudyCommandTest)
#include "study_command_test.moc"
