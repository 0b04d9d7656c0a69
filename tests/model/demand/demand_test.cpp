#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "model/analysis/attempt_order.hpp"
#include "model/formats/run_stream.hpp"
#include "tests/support/playing.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

constexpr std::string_view generated = "platform: phoebe\nworkload: {duration: 28d, jobs: 6000}\n";
constexpr std::string_view one_core = "platform: {nodes: {n: {count: 1, cores: 1, memory: 1GB}}}\npolicy: fcfs\n";

std::vector<Job> jobs_of(std::string_view scene, std::vector<std::string> settings = {}) {
  return scene_of(scene, std::move(settings)).workload.jobs;
}

/// Seconds of runtime, of the jobs with GPUs or of those without, weighted by what the scheduler gave them.
double held_by(const Run& run, bool with_gpus) {
  double total = 0;
  for (const Attempt& job : run.history.attempts) {
    if (job.started() && (job.tres.gpus > 0) == with_gpus)
      total += (job.end - job.start).value * static_cast<double>(with_gpus ? job.tres.gpus : job.tres.cpus);
  }
  return total;
}

std::set<std::pair<JobId, double>> identities(const std::vector<Job>& jobs) {
  std::set<std::pair<JobId, double>> all;
  for (const Job& job : jobs) all.emplace(job.id, job.submit.value);
  return all;
}

std::vector<std::pair<std::string, double>> failures_of(Scene scene) {
  const Run run = play(std::move(scene));
  std::vector<std::pair<std::string, double>> all;
  all.reserve(run.history.outages.size());
  for (const Outage& outage : run.history.outages)
    all.emplace_back(run.cluster.nodes[outage.node].name, outage.when.from.value);
  std::ranges::sort(all);
  return all;
}

}  // namespace

class DemandTest : public QObject {
  Q_OBJECT

private slots:
  void growth_multiplies_the_work_and_the_jobs() {
    const auto run_with = [](std::vector<std::string> settings) {
      settings.insert(settings.end(), {"policy=easy", "nodes.n.count=80", "nodes.gpu.count=8"});
      return play(scene_of(generated, settings));
    };
    const Run base = run_with({});
    for (const double factor : {0.5, 1.3, 2.0}) {
      const Run grown = run_with({fmt::format("workload.growth={}", factor)});
      for (const bool with_gpus : {false, true})
        QVERIFY(std::abs(held_by(grown, with_gpus) / held_by(base, with_gpus) - factor) < 0.05);
      QVERIFY(std::abs(static_cast<double>(grown.history.attempts.size()) / 6000 - factor) < 0.15);
    }
    const Run more_gpus = run_with({"workload.growth_of.gpu=2"});
    QCOMPARE(held_by(more_gpus, false), held_by(base, false));
    QCOMPARE(held_by(more_gpus, true), 2 * held_by(base, true));
    VERIFY_CONTAINS(demand_text(more_gpus.demand), "jobs with GPUs x2");
  }

  void more_growth_only_adds_jobs() {
    std::set<std::pair<JobId, double>> smaller;
    for (const double factor : {0.3, 0.9, 1.0, 1.2, 1.25, 2.0, 2.6}) {
      const std::vector<Job> jobs = jobs_of(generated, {fmt::format("workload.growth={}", factor)});
      QVERIFY(std::ranges::is_sorted(jobs, {}, &Job::submit));
      std::set<JobId> ids;
      for (const Job& job : jobs) QVERIFY(ids.insert(job.id).second);
      const auto larger = identities(jobs);
      QVERIFY(larger.size() > smaller.size() && std::ranges::includes(larger, smaller));
      smaller = larger;
    }
    QVERIFY(smaller == identities(jobs_of(generated, {"workload.growth=2.6", "nodes.n.count=30", "policy=fcfs"})));
  }

  void copies_keep_their_weekday_hour_and_spacing() {
    std::map<JobId, Seconds> originals;
    for (const Job& job : jobs_of(generated)) originals[job.id] = job.submit;
    std::map<std::string, std::set<double>> offsets;
    for (const Job& job : jobs_of(generated, {"workload.growth=2"})) {
      if (job.id.number < 1'000'000) continue;
      const Seconds moved = job.submit - originals.at({job.id.number - 1'000'000, job.id.task});
      QVERIFY(std::abs(moved / week) > 0.99);
      offsets[job.user.str()].insert(std::fmod(moved.value + 4 * week.value, week.value));
    }
    for (const auto& [user, own] : offsets) QVERIFY(own.size() == 1 && *own.begin() <= 1'800);
  }

  void listed_jobs_grow_with_their_dependencies() {
    const std::string scene = std::string(one_core) + R"(jobs:
  - {name: prep, runs: 100s}
  - {name: fit, sbatch: "-d afterok:{prep}", runs: 10s}
  - {name: many, sbatch: "--array 1-100", runs: 1s})";
    const std::vector<Job> twice = jobs_of(scene, {"workload.growth=2"});
    QCOMPARE(twice.size(), 204U);
    QCOMPARE(std::ranges::find(twice, JobId{1'000'002}, &Job::id)->dependency.str(), "afterok:1000001");
    const std::string array = std::string(one_core) + "jobs: [{sbatch: --array 1-100, runs: 1s}]";
    QCOMPARE(jobs_of(array, {"workload.growth=1.2"}).size(), 120U);
    QCOMPARE(jobs_of(std::string(generated) + "jobs: [{runs: 1s}]", {"workload.growth=2"}).size(), 12'001U);
  }

  void a_user_waits_for_the_result() {
    // Bob holds the core until 1000. Alice looks at her first result for 200 s, then sends two jobs 10 s apart.
    const std::string scene = std::string(one_core) + R"(jobs:
  - {name: hog, user: bob, runs: 1000s}
  - {name: first, at: 100s, user: alice, runs: 100s}
  - {name: rejected, at: 100s, user: alice, sbatch: -p nowhere, runs: 1s}
  - {name: second, at: 400s, user: alice, runs: 50s}
  - {name: third, at: 410s, user: alice, runs: 50s}
  - {name: other, at: 500s, user: carol, runs: 1s}
  - {name: tomorrow, at: 1d, user: alice, runs: 1s})";
    QCOMPARE(attempt_named(play(scene_of(scene)), "second").submit.value, 400);
    const Run run = play(scene_of(scene, {"workload.feedback=yes"}));
    QCOMPARE(attempt_named(run, "second").submit.value, 1'300);
    QCOMPARE(attempt_named(run, "third").submit.value, 1'310);
    QCOMPARE(attempt_named(run, "other").submit.value, 500);
    QCOMPARE(attempt_named(run, "tomorrow").submit.value, 86'400);
    QVERIFY(std::ranges::is_sorted(attempt_order(run.history), {},
                                   [&](AttemptId id) { return run.history.attempts[id].submit; }));

    std::string stream;
    write_run_stream(run, [&](std::string_view piece) { stream += piece; });
    QCOMPARE(demand_text(read_run_stream(stream, {}).demand),
             "users wait for results before they submit more, which held back 2 jobs by 15 min on average");
  }

  void a_result_that_never_comes_loses_no_job() {
    const Run run = play(scene_of(std::string(one_core) + R"(workload: {feedback: yes}
jobs:
  - {name: held, user: alice, sbatch: --hold, runs: 10s}
  - {name: late, at: 1h, user: alice, runs: 10s}
  - {name: input, at: 2h, user: alice, runs: 10s}
  - {name: reader, at: 3h, user: bob, sbatch: "-d afterok:{input}", runs: 10s})"));
    QCOMPARE(attempt_named(run, "late").start, hour + week);
    QCOMPARE(attempt_named(run, "reader").state, JobState::Completed);
  }

  void feedback_runs_every_job_under_overload() {
    const std::vector<std::string> overload{"workload.duration=4d", "workload.jobs=800", "workload.growth=1.6"};
    std::vector<std::string> waiting = overload;
    waiting.emplace_back("workload.feedback=yes");
    const Run open = play(scene_of(generated, overload));
    const Run closed = play(scene_of(generated, waiting));
    QVERIFY(closed.demand.jobs_held_back > 0);
    const std::size_t jobs = jobs_of(generated, overload).size();
    double extra_wait = 0;
    for (std::size_t i = 0; i < jobs; ++i) {
      const Attempt& before = open.history.attempts[i];
      const Attempt& after = closed.history.attempts.at(i);
      QVERIFY(after.id == before.id && after.submit >= before.submit && after.started());
      extra_wait += ((after.start - after.submit) - (before.start - before.submit)).value;
    }
    QVERIFY(extra_wait < 0);
  }

  void nodes_fail_at_the_rate_of_their_mtbf() {
    constexpr std::string_view text = R"(platform: {nodes: {n: {count: 100, cores: 1, memory: 1GB}}}
failures: {mtbf: 9d, repair: 1d}
jobs: [{at: 400d, runs: 1s}])";
    // 100 nodes for 400 days, with a failure every 10: 4,000, with a standard deviation of 57.
    const auto failures = failures_of(scene_of(text));
    QVERIFY(std::abs(std::ssize(failures) - 4'000) < 200);
    QVERIFY(std::ranges::includes(failures_of(scene_of(text, {"nodes.n.count=120"})), failures));
    QVERIFY(failures != failures_of(scene_of(text, {"seed=2"})));
  }

  void a_failure_requeues_jobs_and_leaves_an_admins_outage_alone() {
    const Run run = play(scene_of(R"(platform: {nodes: {n: {count: 2, cores: 1, memory: 1GB}}}
failures: {mtbf: 1h, repair: 10min}
jobs: [{name: long, runs: 3h, sbatch: --array 1-20}]
events: [{at: 0s, do: "scontrol update NodeName=n2 State=DRAIN Reason=disk"}])"));
    // One try in e^3 = 20 lasts, so failures must go on long after the jobs would have ended without them.
    QVERIFY(std::ranges::count(run.history.attempts, JobState::NodeFail, &Attempt::state) > 150);
    QCOMPARE(std::ranges::count(run.history.attempts, JobState::Completed, &Attempt::state), 20);
    QCOMPARE(run.end, std::ranges::max(run.history.attempts, {}, &Attempt::end).end);
    QCOMPARE(std::ranges::count(run.history.outages, 1, &Outage::node), 1);
  }

  void failures_do_not_keep_a_stuck_run_going() {
    const Run run = play(
        scene_of(R"(platform: {nodes: {n: {count: 50, cores: 1, memory: 1GB}}, qos: {normal: {MaxTRESPerUser: cpu=2}}}
failures: {mtbf: 1d}
jobs: [{runs: 10h}, {name: stuck, sbatch: -n 3, runs: 1h}])"));
    QCOMPARE(attempt_named(run, "stuck").state, JobState::Pending);
    QVERIFY(run.end < week);
  }

  void bad_settings_are_named() {
    const auto fault = [](const char* setting) { return error_of([&] { return scene_of(generated, {setting}); }); };
    VERIFY_CONTAINS(fault("workload.growth=0"), "workload.growth");
    VERIFY_CONTAINS(fault("workload.growth_of.gpus=2"), "did you mean 'gpu'");
    VERIFY_CONTAINS(fault("workload.growth_of.partition.cpus=2"), "did you mean 'cpu'");
    VERIFY_CONTAINS(fault("failures.repair=1h"), "mtbf");
    VERIFY_CONTAINS(fault("failures.mtbf=5"), "failures.mtbf");
  }
};

QTEST_GUILESS_MAIN(DemandTest)
#include "demand_test.moc"
