#include <map>

#include <QFloat16>  // Qt Test asks whether a Json converts to one, which needs the whole type.
#include <nlohmann/json.hpp>

#include "model/base/text.hpp"
#include "model/formats/open_run.hpp"
#include "model/formats/run_stream.hpp"
#include "model/formats/text_file.hpp"
#include "tests/support/file_tree.hpp"
#include "tests/support/twinrack_process.hpp"

using namespace twinrack;
using namespace twinrack::test;
namespace fs = std::filesystem;
using Json = nlohmann::json;
using Arguments = std::vector<std::string>;

namespace {

/// On 4 processors: job 2 waits for job 1, job 3 can be backfilled, and job 4 has no processors.
constexpr std::string_view small_log =
    "; MaxProcs: 4\n"
    "1 0 0 100 3 -1 -1 3 100 -1 1 1 1 -1 -1 -1 -1 -1\n"
    "2 0 120 100 4 -1 -1 4 100 -1 1 1 1 -1 -1 -1 -1 -1\n"
    "3 0 30 50 1 -1 -1 1 50 -1 1 1 1 -1 -1 -1 -1 -1\n"
    "4 0 -1 -1 -1 -1 -1 -1 -1 -1 -1 1 1 -1 -1 -1 -1 -1\n";

constexpr std::string_view small_conf =
    "SelectType=select/cons_tres\nGresTypes=gpu\n"
    "NodeName=n[1-3] CPUs=4 RealMemory=1000 Gres=gpu:2\nPartitionName=main Nodes=ALL Default=YES\n";

/// job_id to start_s, from a jobs.csv whose first ten columns hold no quotes.
std::map<std::string, std::string> starts_in(const fs::path& folder) {
  std::map<std::string, std::string> starts;
  for_each_line(contents(folder / "jobs.csv"), [&](std::string_view line, int number) {
    const QList<QByteArray> cells = QByteArray(line.data(), std::ssize(line)).split(',');
    if (number > 1) starts[cells[0].toStdString()] = cells[9].toStdString();
  });
  return starts;
}

bool is_alive(const QByteArray& pid) {
  const std::string status = contents("/proc/" + pid.toStdString() + "/stat");
  return !status.empty() && status.find(") Z ") == std::string::npos;
}

}  // namespace

class CommandLineTest : public QObject {
  Q_OBJECT

  std::optional<Scratch> scratch_;

  Finished twinrack(const Arguments& arguments) const { return run_twinrack(scratch_->path(), arguments); }

  /// What the command prints with --json. If it fails, so does the test.
  Json json_of(Arguments arguments) const {
    arguments.emplace_back("--json");
    const Finished finished = twinrack(arguments);
    if (finished.status != 0) throw std::runtime_error(finished.err);
    return Json::parse(finished.out);
  }

private slots:
  void init() {
    scratch_.emplace();
    scratch_->write("small.swf", small_log);
    scratch_->write("slurm.conf", small_conf);
  }

  void results_go_to_standard_output_and_the_rest_to_standard_error() {
    const Finished run = twinrack({"run", "--workload", "small.swf", "--policy", "easy", "--out", "out"});
    QCOMPARE(run.status, 0);
    VERIFY_CONTAINS(run.out, "4 read: 3 simulated, 1 left out");
    VERIFY_CONTAINS(run.out, "mean 33 s, median 0 s, 95th percentile 1 min 30 s");
    VERIFY_CONTAINS(run.out, "CPU 93.8%\n");
    VERIFY_CONTAINS(run.err, "small.swf:5");
    QCOMPARE(starts_in(scratch_->path("out")),
             (std::map<std::string, std::string>{{"1", "0"}, {"2", "100"}, {"3", "0"}}));
    QVERIFY(contents(scratch_->path("out/jobs.csv"))
                .starts_with("job_id,name,user,account,partition,qos,state,submit_s,eligible_s,start_s,end_s,cpus,gpus,"
                             "mem_mb,nodes,reason,energy_j"));

    Json saved = Json::parse(contents(scratch_->path("out/summary.json")));
    QCOMPARE(saved["format"], 1);
    QCOMPARE(saved["started_by_backfill"], 1);
    saved.erase("files");
    QCOMPARE(json_of({"run", "--workload", "small.swf", "--policy", "easy"}), saved);
  }

  void start_times_are_those_of_other_simulators() {
    SKIP_WITHOUT_TEST_DATA();
    for (const auto& [trace, policy] : {std::pair{"kth", "fcfs"}, {"kthTF", "easy"}, {"curieTF10k", "easy"}}) {
      const std::string stem = test_data() / "peers" / trace;
      QCOMPARE(twinrack({"run", "--workload", stem + ".swf", "--policy", policy, "--out", trace}).status, 0);
      std::map<std::string, std::string> expected;
      for_each_line(contents(stem + "." + policy + ".tsv"), [&](std::string_view line, int) {
        const std::vector<std::string_view> cells = split(line, "\t");
        expected[std::string(cells.at(0))] = cells.at(1);
      });
      QVERIFY(expected.size() > 9'000);
      QVERIFY2(starts_in(scratch_->path(trace)) == expected, trace);
    }
  }

  void archive_logs_replay_to_the_end() {
    SKIP_WITHOUT_TEST_DATA();
    for (const auto& [name, jobs, ran, processors] : {std::tuple{"KTH-SP2-1996-2.1-cln.swf", 28'476, 28'467, 100},
                                                      {"LLNL-Atlas-2006-2.1-cln.swf.gz", 43'778, 36'600, 9'216},
                                                      {"HPC2N-2002-2.2-cln.swf.gz", 202'871, 202'871, 240},
                                                      {"CEA-Curie-2011-2.1-cln.swf.gz", 312'826, 295'540, 93'312}}) {
      const std::string log = test_data() / "corpus/swf" / name;
      const Json inspected = json_of({"inspect", log});
      QCOMPARE(inspected["jobs"], jobs);
      QCOMPARE(inspected["machine"]["cpus"], processors);
      const Json summary =
          json_of({"run", "--workload", log, "--policy", jobs > 300'000 ? "easy" : "slurm", "--out", "out"});
      QCOMPARE(summary["jobs_read"], jobs);
      QCOMPARE(summary["jobs_by_state"]["PENDING"], 0);
      QCOMPARE(summary["jobs_by_state"]["REJECTED"], 0);
      const auto did_run = [](const Attempt& attempt) { return attempt.started() && attempt.end > attempt.start; };
      QCOMPARE(std::ranges::count_if(open_run(scratch_->path("out")).history.attempts, did_run), ran);
    }
  }

  void every_bundled_scene_runs_from_any_folder_and_repeats_exactly() {
    int scenes = 0;
    for (const fs::path& file : fs::directory_iterator(source_dir() / "scenes")) {
      if (file.extension() != ".yaml") continue;
      ++scenes;
      const Json summary = json_of({"run", file.stem(), "--out", "first"});
      // The terminal's own scene has no jobs but those that are typed.
      QVERIFY2(file.stem() == "idle-phoebe" ? summary["jobs_read"] == 0 : summary["waits_counted"] > 0, file.c_str());
      // To `inspect`, a name that a platform shares means the platform.
      const bool is_shared = fs::exists(source_dir() / "platforms" / file.filename());
      QCOMPARE(json_of({"inspect", is_shared ? file : file.stem()})["jobs"], summary["jobs_read"]);
      QCOMPARE(json_of({"inspect", "first"})["mean_wait_s"], summary["mean_wait_s"]);
      // Real cores never take the same time twice, so such a scene repeats only from its measurements.
      QCOMPARE(twinrack({"run", summary["in_the_loop"].empty() ? file.stem() : "./first", "--out", "second"}).status,
               0);
      QVERIFY2(tree_of(scratch_->path("first")) == tree_of(scratch_->path("second")), file.c_str());
      QCOMPARE(twinrack({"run", "first/scene.yaml", "--out", "first"}).status, 0);
      QVERIFY2(contents(scratch_->path("first/jobs.csv")) == contents(scratch_->path("second/jobs.csv")), file.c_str());
    }
    QVERIFY(scenes > 0);
  }

  void a_run_folder_runs_again_without_its_sources() {
    json_of({"run", "--platform", "slurm.conf", "--workload", "small.swf", "--policy", "fcfs", "--set",
             "nodes.n.count=1", "--out", "out"});
    const std::string jobs = contents(scratch_->path("out/jobs.csv"));
    QCOMPARE(starts_in(scratch_->path("out"))["3"], "200");
    fs::remove(scratch_->path("small.swf"));
    fs::remove(scratch_->path("slurm.conf"));
    for (const char* scene : {"out/scene.yaml", "out"}) {
      json_of({"run", scene, "--out", "out"});
      QCOMPARE(contents(scratch_->path("out/jobs.csv")), jobs);
    }
  }

  void a_run_of_rejected_jobs_ends_cleanly_and_names_cannot_drive_the_terminal() {
    scratch_->write("big.yaml",
                    "title: \"big\\e[2J\"\nplatform: slurm.conf\njobs: [{name: =1+1, sbatch: --mem=1T, runs: 1s}]\n");
    const Finished run = twinrack({"run", "big.yaml", "--out", "out"});
    QCOMPARE(run.status, 0);
    VERIFY_CONTAINS(run.out, "1 REJECTED");
    VERIFY_CONTAINS(run.out, "big\\x1b[2J");
    VERIFY_CONTAINS(contents(scratch_->path("out/jobs.csv")), ",'=1+1,");
    const Json summary = json_of({"run", "big.yaml"});
    QVERIFY(summary["mean_wait_s"].is_null() && summary["cpu_utilisation"].is_null());
    VERIFY_CONTAINS(summary["rejection_reasons"][0]["reason"].get<std::string>(), "1 TB");
  }

  void bad_input_and_usage_end_with_status_2_and_the_cause() {
    scratch_->write("typo.yaml", "platform: phoebe\npolcy: easy\n");
    scratch_->write("no-waits.swf", "; MaxProcs: 4\n1 0 -1 100 3 -1 -1 3 100 -1 1 1 1 -1 -1 -1 -1 -1\n");
    scratch_->write("mine/notes.txt", "mine");
    for (const auto& [arguments, cause] : std::vector<std::pair<Arguments, std::string>>{
             {{}, "give a command"},
             {{"rnu"}, "did you mean 'run'?"},
             {{"run", "--polcy=easy"}, "did you mean '--policy'?"},
             {{"run", "--policy", "sjf"}, "slurm, fcfs, easy, conservative"},
             {{"run", "--seed", "-1"}, "--seed"},
             {{"run", "--workload", ""}, "--workload"},
             {{"run", "--workload", "gone.swf"}, "gone.swf"},
             {{"run", "typo.yaml", "--out", "out"}, "typo.yaml:2"},
             {{"run", "--out", "mine"}, "notes.txt"},
             {{"run", "--out", "small.swf"}, "not a folder"},
             {{"run", "--out", ""}, "--out"},
             {{"inspect"}, "FILE"},
             {{"inspect", "gone"}, "phoebe"},
             {{"inspect", "mine"}, "not a run"},
             {{"inspect", "typo.yaml"}, "typo.yaml:2"},
             {{"validate"}, "--workload"},
             {{"validate", "--workload", "no-waits.swf"}, "recorded start"}}) {
      const Finished finished = twinrack(arguments);
      VERIFY_CONTAINS(finished.err, cause);
      QCOMPARE(finished.status, 2);
      QCOMPARE(finished.out, "");
    }
    QVERIFY(!fs::exists(scratch_->path("out")));
    QCOMPARE(tree_of(scratch_->path("mine")).size(), 1U);
    QCOMPARE(contents(scratch_->path("small.swf")), small_log);
  }

  void help_lists_the_commands_and_their_options() {
    const Finished help = twinrack({"--help"});
    QCOMPARE(help.status, 0);
    VERIFY_CONTAINS(help.out, "validate");
    QVERIFY(help.out.find("worker") == std::string::npos);
    VERIFY_CONTAINS(twinrack({"run", "--help"}).out, "--set KEY=VALUE");
    QVERIFY(twinrack({"--version"}).out.starts_with("twinrack "));
  }

  void inspect_tells_inputs_apart_whatever_they_are_called() {
    const fs::path samples = source_dir() / "tests/data/slurm/samples";
    for (const auto& [text, kind] : std::vector<std::pair<std::string, std::string>>{
             {contents(source_dir() / "platforms/phoebe.yaml"), "platform"},
             {std::string(small_conf), "platform"},
             {contents(samples / "scontrol-show-node.txt"), "platform"},
             {contents(samples / "scontrol-show-config.txt"), "platform"},
             {contents(samples / "sacctmgr-dump.txt"), "accounts"},
             {contents(samples / "sacctmgr-show-qos-P.txt"), "accounts"},
             {std::string(small_log), "log"},
             {contents(samples / "sacct.json"), "log"},
             {"Jobs: March\n" + contents(samples / "sacct-P-ALL.txt"), "log"},
             {"# One job\njobs:\n- {runs: 1s}\n", "scene"}}) {
      QCOMPARE(json_of({"inspect", scratch_->write("input", text)})["kind"], kind);
    }
    const Json platform = json_of({"inspect", "slurm.conf"});
    for (const auto& [key, count] :
         {std::pair{"nodes", 3}, {"cpus", 12}, {"gpus", 6}, {"mem_mb", 3'000}, {"partitions", 1}}) {
      QCOMPARE(platform[key], count);
    }
  }

  void inspect_shows_the_request_of_a_batch_script() {
    // sbatch reads no directive below the first command.
    scratch_->write("load.sh", "#!/bin/bash\n#SBATCH -c 16\n#SBATCH -t 120\ntouch ran\n#SBATCH -c 2\n");
    const Json script = json_of({"inspect", "load.sh"});
    QCOMPARE(script["kind"], "script");
    QCOMPARE(script["request"]["cpus-per-task"], "16");
    QCOMPARE(script["request"]["time"], "02:00:00");
    QVERIFY(!fs::exists(scratch_->path("ran")));
    scratch_->write("dos.sh", "#!/bin/bash\r\n#SBATCH -c 16\r\n");
    VERIFY_CONTAINS(twinrack({"inspect", "dos.sh"}).out, "DOS line breaks");
  }

  void a_log_that_cannot_be_replayed_is_still_counted() {
    scratch_->write("log", "7|alice|COMPLETED\n7.batch||COMPLETED\n8|bob|FAILED\n");
    const Json log = json_of({"inspect", "--columns", "JobID,User,State", "log"});
    QCOMPARE(log["jobs"], 2);
    VERIFY_CONTAINS(log["missing"].get<std::string>(), "Submit");
    VERIFY_CONTAINS(twinrack({"inspect", "log", "--columns", "JobID,User,State"}).out, "sacct ");
  }

  void validate_gives_simulated_and_recorded_waits() {
    const Json validation = json_of({"validate", "--workload", "small.swf", "--policy", "fcfs"});
    QCOMPARE(validation["simulated"]["mean_wait_s"], 100);
    QCOMPARE(validation["recorded"]["mean_wait_s"], 50);
    QCOMPARE(validation["relative_error"]["mean_wait"], 1);
    QCOMPARE(validation["jobs_not_compared"], 1);
    QCOMPARE(validation["classes"]["size"].size(), 2U);
    VERIFY_CONTAINS(twinrack({"validate", "--workload", "small.swf"}).out, "too few");
  }

  void explain_says_why_a_job_waited_and_who_slowed_it() {
    json_of({"run", "backfill", "--out", "waits"});
    VERIFY_CONTAINS(twinrack({"explain", "waits", "padded"}).out, "it might have delayed a job ahead of it");
    const Json stretch = json_of({"explain", "waits", "4"})["attempts"][0]["stretches"][0];
    QCOMPARE(stretch["reason"], "Priority");
    QCOMPARE(stretch["causes"][0]["blocked_by"][0], "2");
    QCOMPARE(twinrack({"explain", "waits", "99"}).status, 2);
    QCOMPARE(twinrack({"explain", "small.swf", "1"}).status, 2);

    json_of({"run", "neighbours", "--out", "shared"});
    VERIFY_CONTAINS(twinrack({"explain", "shared", "left"}).out, "slowed by job 3 (right, carol)");
  }

  /// tests/data/runs holds a run of each format, as the release that brought that format wrote it.
  void stored_runs_still_open_and_run() {
    const fs::path stored = source_dir() / "tests/data/runs/format-1";
    const Json saved = Json::parse(contents(stored / "summary.json"));
    const Json opened = json_of({"inspect", stored});
    for (const auto& [key, value] : saved.items()) QVERIFY2(key == "files" || opened[key] == value, key.c_str());
    VERIFY_CONTAINS(twinrack({"explain", stored, "victim"}).out, "suspended");
    QCOMPARE(json_of({"run", stored})["jobs_by_state"], saved["jobs_by_state"]);
  }

  void a_worker_sends_the_stream_that_a_folder_stores() {
    const Finished worker = twinrack({"worker", "--workload", "small.swf"});
    QCOMPARE(worker.status, 0);
    for (const std::string_view line : split(worker.err, "\n")) QVERIFY(line.starts_with("progress "));
    QCOMPARE(read_run_stream(worker.out, {}).history.attempts.size(), 3U);
    json_of({"run", "--workload", "small.swf", "--out", "out"});
    QVERIFY(worker.out == contents(scratch_->path("out") / run_file::stream));
  }

  void a_worker_dies_with_its_parent() {
    // The worker can never finish, as it holds the reading end of its own pipe and nobody reads.
    QProcess parent;
    parent.setWorkingDirectory(QString::fromStdString(scratch_->path()));
    parent.start("sh", {"-c", R"(mkfifo pipe; "$0" worker 1<>pipe 2>progress & echo $!; wait)",
                        QString::fromStdString(bin_dir() / "twinrack")});
    QVERIFY(parent.waitForReadyRead());
    const QByteArray worker = parent.readLine().trimmed();
    QTRY_VERIFY_WITH_TIMEOUT(contents(scratch_->path("progress")).starts_with("progress"), 60'000);
    QVERIFY(is_alive(worker));
    parent.kill();
    QTRY_VERIFY_WITH_TIMEOUT(!is_alive(worker), 60'000);
  }

  void gui_hands_its_arguments_to_the_program_beside_it() {
    fs::copy_file(bin_dir() / "twinrack", scratch_->path("twinrack"));
    fs::permissions(scratch_->write("twinrack-gui", "#!/bin/sh\nprintf '%s|' \"$@\"\n"), fs::perms::owner_all);
    QProcess process;
    process.start(QString::fromStdString(scratch_->path("twinrack")), {"gui", "--at", "2d", "my run", "--help"});
    QVERIFY(process.waitForFinished());
    QCOMPARE(process.readAll(), "--at|2d|my run|--help|");
  }
};

QTEST_GUILESS_MAIN(CommandLineTest)
#include "command_line_test.moc"
