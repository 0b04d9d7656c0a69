// twinrack attach against a real Slurm: what it sees, what it runs, and what it does when Slurm goes away.
#include <QRegularExpression>
#include <QTest>
#include <map>
#include <optional>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "model/base/text.hpp"
#include "model/commands/command_line.hpp"
#include "model/live/reading/job_listing.hpp"
#include "model/live/reading/queries.hpp"
#include "tests/support/playing.hpp"
#include "tests/support/test_slurm.hpp"

using namespace twinrack;
using namespace twinrack::test;
using nlohmann::json;

namespace {

constexpr const char* machines = R"(SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=1000
GresTypes=gpu
NodeName=n[1-4] Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=64000 Features=ib
NodeName=gpu[1-2] Sockets=2 CoresPerSocket=8 RealMemory=128000 Gres=gpu:a100:4
PartitionName=cpu Nodes=n[1-4] Default=YES MaxTime=2-0 DefaultTime=60
PartitionName=gpu Nodes=gpu[1-2] MaxTime=1-0
)";
constexpr const char* accounting = R"(PriorityType=priority/multifactor
PriorityWeightAge=1000
PriorityWeightFairshare=10000
PriorityWeightQOS=2000
AccountingStorageEnforce=associations,limits,qos
AccountingStorageTRES=gres/gpu
)";
constexpr const char* odd_name = "a b|c;touch pwned;'d\" $(touch pwned) {x} JobState=FAILED";

/// Whole lines of `scontrol show job`.
constexpr const char* false_job =
    "x\n   UserId=bob(1)\n   JobState=PENDING\n   SubmitTime=2027-01-01T00:00:00\n\nJobId=777 JobName=false\n   "
    "UserId=bob(1)\n   JobState=PENDING\n   SubmitTime=2027-01-01T00:00:00\n\nJobId=778 JobName=y";

using States = std::map<std::string, std::string>;

std::string submit(const TestSlurm& slurm, const std::string& user, const std::string& options,
                   const std::string& name = "job", const std::string& program = "sleep 9000") {
  Words command = split_words("sbatch --parsable -o /dev/null " + options);
  command.insert(command.end(), {"--job-name=" + name, "--wrap=" + program});
  return std::string(trimmed(slurm.output(command, user)));
}

bool reaches(const TestSlurm& slurm, const std::string& id, const std::string& state) {
  return TestSlurm::eventually([&] {
    return slurm.output({"squeue", "-h", "-tall", "-j", id, "-o%T"}).find(state) != std::string::npos;
  });
}

/// "STATE NODES CPUS" for each job and task, or only the state for one that is pending.
States states_in_squeue(const TestSlurm& slurm) {
  States states;
  const std::string listing = slurm.output({"squeue", "-h", "-r", "-o%i %T %N %C"});
  for (const std::string_view line : split(listing, "\n")) {
    const std::vector<std::string_view> words = split(line, " ");
    states[std::string(words[0])] = words[1] == "PENDING" ? words[1] : line.substr(words[0].size() + 1);
  }
  return states;
}

/// The same from a snapshot, as it stands after everything that happens at time 0.
States states_in_snapshot(const std::filesystem::path& folder) {
  PlainClock clock;
  const Run run = play_out(load_scene({.scene = folder / "scene.yaml"}),
                           {.start_machine = [&](const Cluster&, bool) -> SimulatedMachine& { return clock; },
                            .stops_at = [](Seconds moment) { return moment > Seconds{}; }});
  States states;
  for (const Attempt& job : run.history.attempts) {
    states[to_string(job.id)] = job.started()
                                    ? fmt::format("{} {} {}", to_string(job.state), nodes_of(run, job), job.tres.cpus)
                                    : std::string(to_string(job.state));
  }
  return states;
}

QString differences(const States& snapshot, const States& real) {
  std::vector<std::pair<std::string, std::string>> odd;
  std::ranges::set_symmetric_difference(snapshot, real, std::back_inserter(odd), [](const auto& a, const auto& b) {
    return std::tie(a.first, a.second) < std::tie(b.first, b.second);
  });
  QString text;
  for (const auto& [id, state] : odd) text += QString::fromStdString(fmt::format("{}={}; ", id, state));
  return text;
}

/// The next line that `wanted` takes, or null.
template <class Wanted>
json next_report(QProcess& attach, Wanted wanted) {
  for (const QDeadlineTimer deadline(120'000); !deadline.hasExpired() && attach.state() != QProcess::NotRunning;) {
    attach.waitForReadyRead(1000);
    while (attach.canReadLine()) {
      json report = json::parse(attach.readLine().toStdString());
      if (wanted(report)) return report;
    }
  }
  return {};
}

}  // namespace

class AttachStateTest : public QObject {
  Q_OBJECT

  std::optional<TestSlurm> slurm_;
  std::string odd_job_, blocker_;

  Finished attach(Words options, const std::string& user = "alice", const std::string& path = "") const {
    options.insert(options.begin(), {slurm_->twinrack(), "attach"});
    if (!path.empty()) options.insert(options.begin(), {"env", "PATH=" + path + ":/usr/bin:/bin"});
    return slurm_->run(options, user);
  }

  void install(const std::filesystem::path& file, const std::string& script) const {
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file) << "#!/bin/sh\n" << script << '\n';
    std::filesystem::permissions(file, std::filesystem::perms::all);
  }

private slots:
  void initTestCase() {
    SKIP_WITHOUT_SLURM();
    slurm_.emplace(TestSlurm::Setup{.policy = std::string(machines) + accounting, .accounting = true});
    const TestSlurm& slurm = *slurm_;
    slurm.shell(
        "sacctmgr -i add qos urgent Priority=100 MaxJobsPU=1; sacctmgr -i add account physics Fairshare=50;"
        "sacctmgr -i add account biology; sacctmgr -i add user alice,bob account=physics QOS=normal,urgent;"
        "sacctmgr -i add user carol,dave account=biology");
    QVERIFY(TestSlurm::eventually([&] {
      return slurm.run({"sbatch", "--test-only", "--wrap=true"}, "dave").status == 0;
    }));
    const std::string failed = submit(slurm, "carol", "", "fails", "sleep 1; exit 3");
    submit(slurm, "carol", "-d afterok:" + failed);
    QVERIFY(reaches(slurm, failed, "FAILED"));
    odd_job_ = submit(slurm, "alice", "-n 20 -t 120 --comment='x JobState=FAILED'", odd_name);
    blocker_ = submit(slurm, "bob", "-p gpu --gres=gpu:a100:3 -c 4 --mem=10G -t 100 --qos=urgent");
    submit(slurm, "bob", "-p gpu --gres=gpu:1 --qos=urgent");
    const std::string array = submit(slurm, "bob", "-c 2 --array=0-30%2 -t 100");
    const std::string suspended = submit(slurm, "dave", "-p gpu -c 3 -t 30");
    const std::string parts = submit(slurm, "dave", "-p gpu -c 1 -t 100 : -p gpu -c 2 -t 100");
    for (const std::string& id : {odd_job_, blocker_, array, suspended, parts}) QVERIFY(reaches(slurm, id, "RUNNING"));
    submit(slurm, "carol", "-N 4 --exclusive -t 30", "two\nlines");
    submit(slurm, "carol", "-p gpu --gpus=8 -t 30");
    submit(slurm, "alice", fmt::format("-d afterok:{},afterany:{}", odd_job_, array));
    submit(slurm, "alice", "--begin=now+1hour");
    submit(slurm, "alice", fmt::format("--hold --comment='{}'", false_job), false_job);
    slurm.shell(fmt::format("scontrol hold {}; scontrol suspend {}; scontrol update JobId={} TimeLimit=3-0",
                            submit(slurm, "dave", "--hold"), suspended, odd_job_));
    slurm.output({"scontrol", "update", "NodeName=n1", "State=DRAIN", "Reason=ask dave; it's {bad} | worse"});
    slurm.output({"scontrol", "create", "reservation", "ReservationName=for carol's; class", "StartTime=now+5days",
                  "Duration=60", "Nodes=n[3-4]", "Users=carol"});
    QVERIFY(reaches(slurm, suspended, "SUSPENDED"));
  }

  void snapshotHasEveryJobInItsStateAndOnItsNodes() {
    const Finished finished = attach({"--once", "--out", "now"});
    QVERIFY2(finished.status == 0, finished.err.c_str());
    const States real = states_in_squeue(*slurm_);
    QCOMPARE(real.size(), 44U);
    QCOMPARE(differences(states_in_snapshot(slurm_->home("alice") / "now"), real), "");

    const Finished run =
        slurm_->run({slurm_->twinrack(), "run", "now/scene.yaml", "--json", "--set", "nodes.n.count=3"}, "alice");
    QVERIFY2(run.status == 0, run.err.c_str());
    QCOMPARE(json::parse(run.out)["jobs_simulated"].dump(), json(44).dump());
    const Scene scene = load_scene({.scene = slurm_->home("alice") / "now"});
    const auto named = [&](std::string_view name) {
      return std::ranges::count(scene.workload.jobs, Symbol(name), &Job::name);
    };
    QCOMPARE(named(odd_name), 1);
    QCOMPARE(named("two\nlines"), 1);
    QCOMPARE(named(false_job), 1);
  }

  void runsOnlyTheReadsThatItLists() {
    const std::filesystem::path spies = slurm_->folder() / "spies";
    for (const char* command :
         {"scontrol", "sacct", "sacctmgr", "sshare", "squeue", "sinfo", "sbatch", "scancel", "srun", "sprio"})
      install(spies / command, fmt::format("echo \"{0} $*\" >>~/spied; exec /usr/bin/{0} \"$@\"", command));
    const std::string queue = slurm_->output({"squeue", "-o%i %T %N %l %P"});
    slurm_->output({"sdiag", "--reset"});
    const Finished finished = attach({"--out", "asked", "--sbatch", "-n 8 -t 10 -J 'x;y'", "--drain", "n[3-4]", "--at",
                                      "noon", "--what-if", "scancel " + blocker_},
                                     "alice", spies);
    QVERIFY2(finished.status == 0, finished.err.c_str());

    // Slurm's own count of what it was asked.
    const std::string requests = slurm_->shell("sdiag | grep -o 'REQUEST_[A-Z_]*'");
    VERIFY_CONTAINS(requests, "REQUEST_JOB_INFO");
    for (const std::string_view request : split(requests, "\n"))
      QVERIFY2(request.ends_with("_INFO") || request == "REQUEST_PING", std::string(request).c_str());
    QCOMPARE(slurm_->output({"squeue", "-o%i %T %N %l %P"}), queue);

    const std::string docs = contents(source_dir() / "docs/attach.md");
    const std::string spied = contents(slurm_->home("alice") / "spied");
    const std::string log = contents(slurm_->home("alice") / "asked/commands.log");
    QCOMPARE(split(spied, "\n").size(), 11U);
    QCOMPARE(split(log, "\n").size(), 12U);
    for (const std::string_view line : split(spied, "\n")) {
      VERIFY_CONTAINS(log, line);
      QString listed = QString::fromStdString(std::string(line));
      listed.replace("cluster=twin", "cluster=CLUSTER").replace(QRegularExpression("starttime=\\S+"), "starttime=DATE");
      VERIFY_CONTAINS(docs, listed.toStdString() + '\n');
    }
    QCOMPARE(slurm_->shell("find .. -name pwned"), "");
  }

  void goesThroughSshWithItsArgumentsIntact() {
    // As ssh does, it hands the last word to a shell. The banner is what some login scripts print.
    const std::filesystem::path mock = slurm_->folder() / "mock";
    install(
        mock / "ssh",
        R"(while [ "$1" != -- ]; do shift; done; printf %s "$2" >~/host; echo Welcome; exec env -u SLURM_TIME_FORMAT TZ=XYZ-5:30 sh -c "$3")");
    const std::string host = "alice@a b;touch pwned|'c\"";
    const Finished finished = attach({"--once", "--json", "--out", "far", "--ssh", host}, "alice", mock);
    QVERIFY2(finished.status == 0, finished.err.c_str());
    QCOMPARE(contents(slurm_->home("alice") / "host"), host);
    QCOMPARE(slurm_->shell("find .. -name pwned"), "");
    QCOMPARE(differences(states_in_snapshot(slurm_->home("alice") / "far"), states_in_squeue(*slurm_)), "");
    const json report = json::parse(finished.out);
    QCOMPARE(report["not_visible"].dump(), json(json::array()).dump());
    QCOMPARE(*parse_iso_date(report["time_zero"].get<std::string>()) - report["unix_time"].get<std::int64_t>(), 19'800);
    QCOMPARE(attach({"--once", "--ssh=-oProxyCommand=true"}, "alice", mock).status, 2);
  }

  void readsTheHistoryOfAClusterInAnotherTimeZone() {
    const auto in_zone = [&](const std::string& zone) {
      Words command = live::query_environment("_mark12");
      command.insert(command.begin(), {"env", "TZ=" + zone});
      std::ranges::copy(live::command_of(live::Query::History, "2020-01-01"), std::back_inserter(command));
      const std::vector<live::ObservedJob> jobs = live::read_job_history(slurm_->output(command), "_mark12");
      return std::ranges::min(jobs, {}, &live::ObservedJob::id).start.value;
    };
    const double real =
        std::stod(slurm_->shell("SLURM_TIME_FORMAT=%s sacct -anXP -S 2020-01-01 --name=fails -o start"));
    QCOMPARE(in_zone("UTC"), real);
    QCOMPARE(in_zone("XYZ-5:30"), real);
  }

  void anonymisedSnapshotNamesNobodyAndRunsTheSame() {
    VERIFY_CONTAINS(attach({"--anonymise", "--out", "shared", "--sbatch", "-t 5"}).out, "It would start");
    QCOMPARE(
        slurm_->shell("grep -rhoE 'alice|bob|carol|dave|physics|biology|urgent|pwned|lines' shared || true", "alice"),
        "");
    QCOMPARE(differences(states_in_snapshot(slurm_->home("alice") / "shared"), states_in_squeue(*slurm_)), "");
  }

  void requestsComeBackAsTheyWereMade_data() {
    QTest::addColumn<QString>("options");
    for (const char* options :
         {"-n 40", "-N 2-3 --exclusive", "-N 2 --ntasks-per-node=5 -c 2 --mem=20G", "-c 3 --hint=nomultithread -w n2",
          "-n 6 --ntasks-per-core=1 --mem-per-cpu=1500 -C ib -x n2", "-N 3 -n 50 -O", "--mincpus=6 --mem=0",
          "-p gpu --gpus=5 --cpus-per-gpu=2 --mem-per-gpu=3G", "-p gpu -n 6 --gpus-per-task=1",
          "-p gpu -N 2 --gres=gpu:a100:3", "-p gpu --gpus=2 --ntasks-per-gpu=3"})
      QTest::newRow(options) << options;
  }

  /// On an idle cluster, the snapshot's job gets what its sbatch line would, and that is checked against Slurm
  /// elsewhere.
  void requestsComeBackAsTheyWereMade() {
    QFETCH(const QString, options);
    const std::string id = submit(*slurm_, "alice", "-t 10 --begin=now+30days " + options.toStdString(), "again");
    QCOMPARE(attach({"--once", "--out", "again"}).status, 0);
    slurm_->output({"scancel", id});
    const Run run =
        play(load_scene({.scene = slurm_->home("alice") / "again",
                         .settings = {fmt::format("jobs.+={{name: typed, user: alice, at: 40d, sbatch: '-t 10 {}'}}",
                                                  options.toStdString())}}));
    const auto allocation = [&](std::string_view name) {
      const Attempt& job = attempt_named(run, name);
      return fmt::format("{} {} {} {} {}", to_string(job.state), nodes_of(run, job), job.tres.cpus,
                         job.tres.memory.value, job.tres.gpus);
    };
    VERIFY_CONTAINS(allocation("typed"), "COMPLETED");
    QCOMPARE(QString::fromStdString(allocation("again")), QString::fromStdString(allocation("typed")));
  }

  void followsThroughARestartOfTheController() {
    QProcess process;
    slurm_->start(process, split_words(slurm_->twinrack() + " attach --json --out live --interval 1s --timeout 4s"),
                  "alice");
    const auto is_fresh = [](const json& report) { return report["stale"] == false; };
    const json first = next_report(process, is_fresh);
    QVERIFY(first.is_object());
    const States before = states_in_squeue(*slurm_);

    slurm_->stop("slurmctld");
    const json stale = next_report(process, [](const json& report) { return report["stale"] == true; });
    QVERIFY(stale.is_object());
    QCOMPARE(stale["pending"].dump(), json(first["pending"]).dump());
    QCOMPARE(json::parse(contents(slurm_->home("alice") / "live/forecast.json"))["stale"].dump(), json(true).dump());
    QCOMPARE(differences(states_in_snapshot(slurm_->home("alice") / "live"), before), "");

    // The job that this lets start is scored by the forecasts from before the outage.
    slurm_->output({"slurmctld"});
    QVERIFY(TestSlurm::eventually([&] { return slurm_->run({"scancel", blocker_}).status == 0; }));
    QVERIFY(next_report(process, [&](const json& report) {
              return is_fresh(report) && report["drift"]["jobs_scored"] > 0;
            }).is_object());
    const json ledger = json::parse(contents(slurm_->home("alice") / "live/drift.json"));
    QVERIFY(std::ranges::any_of(ledger["forecasts"],
                                [&](const json& row) { return row[1] == first["unix_time"] && !row[7].is_null(); }));

    slurm_->stop("slurmdbd");
    const Finished without = attach({"--once", "--json", "--timeout", "4s"});
    QVERIFY2(without.status == 0, without.err.c_str());
    VERIFY_CONTAINS(json::parse(without.out)["not_visible"].dump(), "accounts, QOS and past jobs");
    slurm_.reset();
    QVERIFY(process.waitForFinished());
  }

  void worksWithoutSlurmdbdAndWithHiddenJobs() {
    slurm_.emplace(TestSlurm::Setup{.policy = std::string(machines) + "PrivateData=jobs,usage,users,reservations"});
    const std::string other = submit(*slurm_, "bob", "-N 4 --exclusive -t 60");
    const std::string gpus = submit(*slurm_, "bob", "-p gpu -w gpu1 --gres=gpu:3 -c 2 -t 60");
    QVERIFY(reaches(*slurm_, other, "RUNNING") && reaches(*slurm_, gpus, "RUNNING"));
    submit(*slurm_, "alice", "-t 10");
    submit(*slurm_, "alice", "-p gpu -w gpu1 --gres=gpu:2 -t 10");
    const Finished finished = attach({"--once", "--json"});
    QVERIFY2(finished.status == 0, finished.err.c_str());
    const json report = json::parse(finished.out);
    VERIFY_CONTAINS(report["not_visible"].dump(), "there is no slurmdbd");
    VERIFY_CONTAINS(report["not_visible"].dump(), "hold 66 CPUs on 5 nodes");
    // Each waits for the longest limit of its partition.
    QCOMPARE(report["starts"][0]["start_s"].dump(), json(86'400).dump());
    QCOMPARE(report["starts"][1]["start_s"].dump(), json(172'800).dump());
    QCOMPARE(json::parse(attach({"--once", "--json"}, "root").out)["running"].dump(), json(2).dump());
  }

  void cleanupTestCase() { slurm_.reset(); }
};

QTEST_GUILESS_MAIN(AttachStateTest)
#include "attach_state_test.moc"
