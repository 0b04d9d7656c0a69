// Reading a cluster and forecasting it, from recorded and made-up output. tests/app/cli has the same against a real
// Slurm.
#include <QTest>
#include <map>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/formats/platform.hpp"
#include "model/live/forecast/change_cost.hpp"
#include "model/live/forecast/request_answer.hpp"
#include "model/live/reading/job_listing.hpp"
#include "model/live/twin.hpp"
#include "model/scheduler/accounts/fair_share.hpp"
#include "model/study/replica.hpp"
#include "model/workload/random.hpp"
#include "tests/support/playing.hpp"
#include "tests/support/recorded_cluster.hpp"

using namespace twinrack;
using namespace twinrack::live;
using namespace twinrack::test;

namespace {

Report look_at(const RecordedCluster& cluster) { return Twin(std::cref(cluster), {}).look(); }

const Forecast::Start& start_of(const Report& report, std::int64_t id) {
  return *std::ranges::find(report.forecast.starts, JobId{id}, &Forecast::Start::id);
}

/// The samples' moment is 17:17:10, and their job 13 has 12 of the 20 CPU nodes from 17:11:51 for 36 hours.
constexpr Seconds end_of_13 = hour * 36 - Seconds{319};

QString request_in(const std::string& lines) {
  std::vector<Gap> gaps;
  const auto jobs = read_job_listing(
      "JobId=7 JobName=x\n   UserId=al(1)\n   JobState=PENDING SubmitTime=2027-01-02T17:00:00\n" + lines, gaps);
  return QString::fromStdString(quoted_line(jobs.at(0).request));
}

ObservedJob ran(const char* user, const char* name, double minutes, double limit,
                JobState state = JobState::Completed) {
  return {.name = Symbol(name),
          .user = Symbol(user),
          .state = state,
          .elapsed = minute * minutes,
          .time_limit = minute * limit};
}

}  // namespace

class LiveTest : public QObject {
  Q_OBJECT

private slots:
  void samplesBecomeASceneWithSlurmsIdsAndNodes() {
    const Report report = look_at({});
    QVERIFY(report.observation.gaps.empty());
    const Run run = play(report.scene);
    // JOBID PARTITION NAME USER STATE TIME TIME_LIMIT NODES NODELIST(REASON)
    const std::string listing = RecordedCluster::sample("squeue-l.txt");
    int running = 0;
    for (const std::string_view line : split(listing, "\n")) {
      const std::vector<std::string_view> words = split(line, " ");
      if (words.size() != 9 || words[4] != "RUNNING") continue;
      const auto job = std::ranges::find(run.history.attempts, *parse_job_id(words[0]), &Attempt::id);
      QVERIFY(job != run.history.attempts.end() && job->start == Seconds{});
      QCOMPARE(nodes_of(run, *job), words[8]);
      ++running;
    }
    QCOMPARE(report.jobs_in(JobState::Running), running);
    QCOMPARE(report.jobs_in(JobState::Pending), 6 + 14);
    QCOMPARE(attempt_named(run, "orphan").reason.str(), "DependencyNeverSatisfied");
    QCOMPARE(attempt_named(run, "held").reason.str(), "JobHeldUser");
    QCOMPARE(run.history.outages.at(1).reason.str(), "power supply");
    QCOMPARE(run.history.reservations.at(0).nodes.size(), 25U);
  }

  void forecastByLimitsAgreesWithSlurmsOwn() {
    const Report report = look_at({});
    QCOMPARE(start_of(report, 21).by_slurm.value, end_of_13.value);
    QCOMPARE(start_of(report, 21).start.by_limits.value, end_of_13.value);
    QCOMPARE(start_of(report, 24).start.by_limits.value, end_of_13.value);
    QVERIFY(start_of(report, 25).is_stuck && start_of(report, 25).start.by_limits == never);
  }

  void jobAtALimitThatCannotBeReadGetsNoForecast() {
    RecordedCluster cluster;
    QCOMPARE(start_of(look_at(cluster), 23).start.by_limits.value, 12 * 3600 - 319);
    cluster.answers.erase(Query::Qos);
    const Report report = look_at(cluster);
    QVERIFY(start_of(report, 23).is_stuck);
    VERIFY_CONTAINS(report.observation.gaps.at(0).what, "QOS");
  }

  void accountsKeepTheirTreeWhereUsageIsPrivate() {
    RecordedCluster cluster;
    cluster.answers[Query::Shares] = "Account|User|Partition|RawShares|RawUsage\nphysics|bob||1|5\n";
    cluster.answers[Query::Associations] = "Account|User|Share\nroot||1\n sci||10\n  physics||50\n   physics|bob|1\n";
    const std::vector<Association> all = look_at(cluster).scene.cluster.accounting.associations;
    const Association& bob = *std::ranges::find(all, Symbol("bob"), &Association::user);
    QCOMPARE(all.at(all.at(bob.parent).parent).account.str(), "sci");
  }

  void usageGivesSsharesFactors() {
    const Scene scene = look_at({}).scene;
    const std::vector<Association>& all = scene.cluster.accounting.associations;
    FairShare shares(all, scene.cluster.slurm.priority, scene.workload.calendar);
    for (const auto& [user, factor] : std::map<std::string, double>{{"alice", 0.142857},
                                                                    {"bob", 0.285714},
                                                                    {"carol", 0.714286},
                                                                    {"dave", 0.857143},
                                                                    {"erin", 0.428571},
                                                                    {"frank", 0.571429}}) {
      const auto index = static_cast<int>(std::ranges::find(all, Symbol(user), &Association::user) - all.begin());
      QVERIFY2(std::abs(shares.factor(index, {}) - factor) < 1e-6, user.c_str());
    }
  }

  void prioritySetByAnAdminIsKept() {
    RecordedCluster cluster;
    const Report before = look_at(cluster);
    QVERIFY(std::ranges::all_of(before.observation.jobs, [](const ObservedJob& job) { return job.boost == 0; }));
    QVERIFY(start_of(before, 22).start.by_limits > end_of_13);
    // So that it ends before the maintenance.
    boost::replace_first(cluster.answers[Query::Jobs], "TimeLimit=2-00:00:00", "TimeLimit=01:00:00");
    QVERIFY(start_of(look_at(cluster), 22).start.by_limits > end_of_13);
    boost::replace_first(cluster.answers[Query::Jobs], "Priority=3293", "Priority=900000");
    QCOMPARE(start_of(look_at(cluster), 22).start.by_limits.value, end_of_13.value);
  }

  void ageAccruedCounts() {
    const Run run = play(scene_of(R"(
start: 2027-01-04T08:00:30
snapshot: {}
platform: {nodes: {n: {cores: 1, memory: 1GB}}, slurm: {PriorityWeightAge: 1000}}
jobs:
  - {id: 3, name: runs, sbatch: -t 60, seen: {state: RUNNING, since: "2027-01-04T07:10:30", holds: n1 cpus=1}}
  - {id: 4, name: young, sbatch: -t 10, seen: {state: PENDING, since: "2027-01-04T07:00:00"}}
  - {id: 5, name: old, sbatch: -t 10, seen: {state: PENDING, since: "2027-01-01T07:00:00"}}
  - {name: new, sbatch: -t 10}
)"));
    QCOMPARE(attempt_named(run, "old").start.value, 600);
    QCOMPARE(attempt_named(run, "young").start.value, 1200);
    QCOMPARE(attempt_named(run, "new").id.number, 6);
  }

  void replicasKeepRunningJobsOnTheirNodes() {
    for (int replica = 1; replica <= 4; ++replica) {
      Scene scene = scene_of(R"(
snapshot: {}
platform: {nodes: {n: {count: 2, cores: 1, memory: 1GB}}}
jobs: [{id: 3, name: runs, sbatch: -t 60, seen: {state: RUNNING, since: "2027-01-03T23:10:00", holds: n2 cpus=1}}]
)");
      study::jitter(scene, replica);
      const Run run = play(std::move(scene));
      QCOMPARE(nodes_of(run, attempt_named(run, "runs")), "n2");
      QVERIFY(attempt_named(run, "runs").end < minute * 11);
    }
  }

  void jobWithALateBeginIsBackfilledPastOneThatIsStuck() {
    const Run run = play(scene_of(R"(
platform: {nodes: {n: {count: 2, cores: 1, memory: 1GB}}, down: n1}
jobs:
  - {name: stuck, sbatch: -N 2 -t 10}
  - {name: late, sbatch: -t 10 --begin=now+30days}
)"));
    QVERIFY(attempt_named(run, "late").start < day * 30 + minute);
  }

  void pastIsReplayedAndTheFutureStaysTheSame() {
    const Report report = look_at({});
    const Document snapshot = report.snapshot(report.observation.now - hour);
    const Run run = play(load_snapshot(snapshot, {"events.+={at: 0s, do: scancel --name=finetune}"}));
    QCOMPARE(attempt_named(run, "climate_ensemble_run").start.value, 3600 - 319);
    QCOMPARE(attempt_named(run, "overruns").state, JobState::Timeout);
    QCOMPARE(attempt_named(run, "finetune").end.value, 3600);
    const Run whole = play(load_snapshot(snapshot));
    const Run future = play(report.scene);
    for (const char* name : {"wide", "wide2", "train2", "analyse"})
      QVERIFY2(std::abs((attempt_named(whole, name).start - hour - attempt_named(future, name).start).value) < 1, name);
  }

  void snapshotTakesOtherPoliciesAndHardware() {
    const Document snapshot = look_at({}).snapshot();
    for (const char* setting : {"policy=fcfs", "policy=easy", "policy=conservative", "nodes.s.count=1",
                                "nodes.n.count=30", "nodes.n.memory=450GB"}) {
      const Run run = play(load_snapshot(snapshot, {setting}));
      QVERIFY2(attempt_named(run, "climate_ensemble_run").start == Seconds{} && attempt_named(run, "analyse").started(),
               setting);
    }
    QCOMPARE(attempt_named(play(load_snapshot(snapshot, {"nodes.n.count=31"})), "wide").start.value, 0);
    const Run failed =
        play(load_snapshot(snapshot, {"events.+={at: 0s, do: scontrol update NodeName=gpu2 State=DOWN Reason=x}"}));
    QCOMPARE(attempt_named(failed, "train").state, JobState::NodeFail);
    QCOMPARE(attempt_named(failed, "train", 2).time_limit.value, 12 * 3600);
  }

  void readsOlderAndNewerListings_data() {
    QTest::addColumn<QString>("nodes");
    QTest::addColumn<QString>("partitions");
    QTest::addColumn<int>("cpus");
    QTest::addColumn<int>("gpus");
    QTest::newRow("2015") << "show-node-oneline-2015.txt"
                          << "show-partition-oneline-2015.txt" << 416 << 0;
    QTest::newRow("mila") << "show-node-mila.txt"
                          << "" << 160 << 16;
    QTest::newRow("26.05") << "show-node-oneline-26.05.txt"
                           << "" << 640 << 40;
  }

  void readsOlderAndNewerListings() {
    SKIP_WITHOUT_TEST_DATA();
    QFETCH(const QString, nodes);
    QFETCH(const QString, partitions);
    const std::filesystem::path folder = test_data() / "corpus/scontrol";
    RecordedCluster cluster;
    cluster.answers = {{Query::Config, contents(folder / "show-config-meta.txt")},
                       {Query::Jobs, "No jobs in the system\n"},
                       {Query::Nodes, contents(folder / nodes.toStdString())},
                       {Query::Partitions, partitions.isEmpty() ? "" : contents(folder / partitions.toStdString())},
                       {Query::Reservations, "No reservations in the system\n"}};
    const Report report = look_at(cluster);
    QCOMPARE(report.observation.version, "23.02.2");
    QCOMPARE(report.observation.nodes.size(), report.scene.cluster.nodes.size());
    std::vector<std::string> notes;
    const PlatformCounts counts = count_platform(report.observation.platform, notes);
    QTEST(static_cast<int>(counts.cpus), "cpus");
    QTEST(static_cast<int>(counts.gpus), "gpus");
  }

  void readsTheHistoryOfOtherVersions() {
    SKIP_WITHOUT_TEST_DATA();
    QCOMPARE(read_job_history(contents(test_data() / "corpus/sacct/ub-micro-500.psv")).size(), 500U);
  }

  void readsEachVersionsSpellingOfARequest() {
    const QString gpus = "--gpus-per-node=k80:2";
    QCOMPARE(request_in("   Features=(null) Gres=gpu:k80:2 Reservation=(null)\n   Shared=0\n"), gpus + " --exclusive");
    for (const char* spelling : {"gpu:k80:2", "gres:gpu:k80:2", "gres/gpu:k80:2", "gres/gpu:k80=2,gres/tmp=5G"})
      QCOMPARE(request_in(fmt::format("   Command=x\n   TresPerNode={}\n", spelling)), gpus);
    QCOMPARE(
        request_in(
            "   NumNodes=2-2 NumCPUs=8 NumTasks=4 CPUs/Task=2\n   ReqTRES=cpu=8,mem=8G,node=2\n   AllocTRES=(null)\n"
            "   OverSubscribe=NO Exclusive=NO\n   Command=x\n   TresPerTask=cpu=2,gres/gpu=1\n"),
        "--nodes=2 --ntasks=4 --cpus-per-task=2 --gpus-per-task=1");
    QCOMPARE(
        request_in("   OverSubscribe=NO Exclusive=NODE\n   Command=a Features=b\n   Comment=c\n   MinMemoryNode=1T\n"),
        "--exclusive");
  }

  void savedSnapshotRunsAsTheForecastDoes() {
    const Report report = look_at({});
    const Run saved = play(scene_of(snapshot_yaml(report.snapshot())));
    const Run own = play(report.scene);
    QVERIFY(std::ranges::equal(saved.history.attempts, own.history.attempts, {}, &Attempt::start, &Attempt::start));
  }

  void answersMayHaveATerminalsLineEnds() {
    RecordedCluster cluster;
    for (auto& [query, answer] : cluster.answers) boost::replace_all(answer, "\n", "\r\n");
    QCOMPARE(snapshot_yaml(look_at(cluster).snapshot()), snapshot_yaml(look_at({}).snapshot()));
  }

  void freeTextCannotPassForAJob() {
    const auto record = [](int id, int uid, const std::string& name, const std::string& mark,
                           const std::string& comment) {
      return fmt::format(
          "JobId={} JobName={}\n   UserId=u{}({})\n   JobState=PENDING\n   SubmitTime=2027-01-02T17:00:00{} "
          "EligibleTime=Unknown\n   Command=x\n   Comment={}\n   Power=\n   \n\n",
          id, name, uid, uid, mark, comment);
    };
    // A new job, and another user's.
    const std::string forged = "x\n   UserId=u9(9)\n\n" + record(77, 9, "new", "_guess", "") +
                               record(3, 30, "other", "", "") + "JobId=1 JobName=y";
    const std::string listing =
        record(1, 10, "a", "_mark", forged) + record(2, 20, forged, "_mark", "") + record(3, 30, "c", "_mark", forged);
    std::vector<Gap> gaps;
    std::string seen;
    for (const ObservedJob& job : read_job_listing(listing, gaps, "_mark", [] {
           return "1,10,2027-01-02T17:00:00\n2,20,2027-01-02T17:00:00\n3,30,2027-01-02T17:00:00\n";
         }))
      seen += fmt::format("{} {} {};", job.id.number, job.user.str(), job.name.str());
    QCOMPARE(seen, "1 u10 a;2 u20 " + forged + ";3 u30 c;");
    QVERIFY(gaps.empty());

    const auto row = [](int id, std::string_view mark) {
      return fmt::format(
          "{0}|al|2027-01-02T17:00:00{1}|2027-01-02T17:00:00{1}|2027-01-02T18:00:00{1}|COMPLETED|1|n1|x\n", id, mark);
    };
    const std::string history =
        "JobID|User|Submit|Start|End|State|NCPUS|NodeList|JobName\n" + row(1, "_mark") + row(77, "");
    QCOMPARE(read_job_history(history, "_mark").size(), 1U);
  }

  void damagedListingsNeverCrash() {
    const RecordedCluster whole;
    Random random(8);
    for (int round = 0; round < 60; ++round) {
      RecordedCluster cluster = whole;
      std::string& text =
          cluster.answers[random.one_of({Query::Jobs, Query::Jobs, Query::Reservations, Query::Shares})];
      for (std::size_t cut = text.size() / 200 + 1; cut-- > 0;)
        text.replace(random.below(text.size()), random.below(6),
                     random.one_of({"", "\n", "=", "-1", "99999999999", "[", " "}));
      error_of([&] { Twin(std::cref(cluster), {.effort = {.horizon = hour, .draws = 1}}).look(); });
    }
    RecordedCluster cluster = whole;
    boost::replace_first(cluster.answers[Query::Jobs], "JobState=PENDING", "JobState=NOVEL");
    VERIFY_CONTAINS(look_at(cluster).observation.gaps.at(0).what, "1 job that");
  }

  void habitsGoFromTheScriptToTheUserToTheSite() {
    std::vector<ObservedJob> past(3, ran("al", "fit", 10, 100));
    past.insert(past.end(), 7, ran("al", "other", 50, 100));
    past.insert(past.end(), 11, ran("bo", "fit", 90, 100));
    past.insert(past.end(), 30, ran("al", "fit", 1, 100, JobState::Cancelled));
    const Habits habits(past);
    const auto minutes = [&](const char* user, const char* name, double elapsed) {
      return habits.runtime({Symbol(user), Symbol(name), minute * 100, minute * elapsed}, 0.5) / minute;
    };
    QCOMPARE(minutes("al", "fit", 0), 10);
    QCOMPARE(minutes("al", "new", 0), 50);
    QCOMPARE(minutes("cy", "fit", 0), 90);
    QCOMPARE(minutes("al", "new", 60), 90);
    QCOMPARE(minutes("bo", "fit", 95), 100);
    QCOMPARE(Habits().runtime({Symbol("al"), {}, hour}, 0.5).value, 3600);
  }

  void smallerRequestFinishesSooner() {
    // Five CPU nodes are wholly free until job 13 ends.
    const Report report = look_at({});
    const RequestAnswer answer =
        answer_request({split_words("-N 10 --exclusive -t 60"), Symbol("bob"), hour}, report.scene, {}, {});
    QVERIFY(answer.variants.at(0).start.by_limits > hour * 7);
    QCOMPARE(quoted_line(answer.variants.at(answer.best).changes), "--nodes=5 --time=02:00:00");
    QVERIFY(answer.variants.at(answer.best).end.by_limits <= hour * 2 + Seconds{30});
    VERIFY_CONTAINS(
        answer_request({split_words("--mem=9T"), Symbol("bob")}, report.scene, {}, {}).variants.at(0).refusal,
        "memory");
  }

  void forecastWithoutTimeToSpareSaysHowFarItGot() {
    const RecordedCluster cluster;
    QVERIFY(!look_at(cluster).effort.rough);
    const Report report = Twin(std::cref(cluster), {.effort = {.budget = {1e-6}}}).look();
    QVERIFY(report.effort.rough && report.forecast.horizon < end_of_13);
    QVERIFY(start_of(report, 21).start.by_limits == never);
  }

  void drainCostsWhatArithmeticSays() {
    const char* const scene = R"(
snapshot: {}
platform: {nodes: {n: {count: 2, cores: 4, memory: 4GB}}}
jobs:
  - {id: 1, sbatch: -c 4 -t 60, seen: {state: RUNNING, holds: n1 cpus=4}}
  - {id: 2, sbatch: -c 4 -t 60, seen: {state: RUNNING, holds: n2 cpus=4}}
  - {id: 3, sbatch: -c 4 -t 120 --array=1-2, seen: {state: PENDING}}
)";
    const ChangeCost cost = cost_of_change(
        scene_of(scene),
        scene_of(scene, {"events.+={at: 30min, do: scontrol update NodeName=n2 State=DRAIN Reason=x}"}), {}, {});
    QCOMPARE(cost.delayed.by_limits, 1);
    QCOMPARE(cost.added_wait.by_limits.value, 7200);
    QCOMPARE(cost.cpu_hours.by_limits, 8);
    QCOMPARE(cost.nodes_empty.by_limits.value, 3600);
  }

  void ledgerScoresEachForecastAndSurvivesItsFile() {
    Observation observation{.platform = Document::map()};
    observation.platform.add("name", Document::of("twin"));
    Ledger ledger;
    ledger.settle(observation);
    for (int made = 0; made < 100; ++made) {
      const Seconds left{1000.0 - made};
      ledger.keep(
          {.starts = {{.id = {7}, .start = {left + hour, {left, left + minute, left + hour}}, .by_slurm = left + day}}},
          {1.0 * made});
    }
    ledger = Ledger(ledger.json(), {});
    observation.past.push_back({.id = {7}, .state = JobState::Completed, .start = {1000}});
    ledger.settle(observation);
    const Drift drift = Ledger(ledger.json(), {}).drift();
    QCOMPARE(drift.common.forecasts, 32);
    QCOMPARE(drift.common.by_habits.distance->max.value, 60);
    QCOMPARE(drift.common.by_limits.distance->median.value, 3600);
    QCOMPARE(drift.common.by_slurm.distance->median.value, 86'400);
    observation.platform.set("name", Document::of("other"));
    VERIFY_CONTAINS(error_of([&] { ledger.settle(observation); }), "not of other");
    VERIFY_CONTAINS(error_of([] { Ledger(R"({"format":1})", {}); }), "damaged");
  }
};

QTEST_GUILESS_MAIN(LiveTest)
#include "live_test.moc"
