#include "model/formats/scene_file.hpp"

#include <fmt/format.h>

#include "model/formats/bundled.hpp"
#include "tests/support/test_files.hpp"

using namespace twinrack;
namespace fs = std::filesystem;

namespace {

constexpr std::string_view two_jobs_swf =
    "; MaxProcs: 16\n"
    "7 0 0 100 4 -1 -1 4 200 -1 1 1 1 -1 -1 -1 -1 -1\n"
    "9 50 0 100 4 -1 -1 4 200 -1 1 1 1 -1 -1 -1 -1 -1\n";

constexpr std::string_view one_job_sacct =
    "JobID|User|Partition|Submit|Start|End|Timelimit|NCPUS|NNodes|State\n"
    "5|bob|batch|2027-02-01T10:00:00|2027-02-01T10:00:00|2027-02-01T11:00:00|02:00:00|4|1|COMPLETED\n";

std::string all_notes(const Scene& scene) { return fmt::format("{}", fmt::join(scene.notes, "\n")); }

std::string jobs_of(const Scene& scene) {
  std::string text;
  for (const Job& job : scene.workload.jobs) {
    text += fmt::format("{} {} {} {} {} {} {}\n", to_string(job.id), job.name.str(), job.submit.value,
                        job.runtime.value, job.resources.tasks, job.resources.memory.value, job.refusal.str());
  }
  return text;
}

/// Makes a folder the working folder for as long as it lives.
class WorkingFolder {
public:
  explicit WorkingFolder(const fs::path& folder) { fs::current_path(folder); }
  WorkingFolder(const WorkingFolder&) = delete;
  WorkingFolder& operator=(const WorkingFolder&) = delete;
  ~WorkingFolder() {
    std::error_code ignored;
    fs::current_path(before_, ignored);
  }

private:
  fs::path before_ = fs::current_path();
};

}  // namespace

class SceneFileTest : public QObject {
  Q_OBJECT

  test::Scratch scratch_;

  Scene load(std::string_view yaml, SceneOptions options = {}) const {
    options.scene = scratch_.write("scene.yaml", yaml).string();
    return load_scene(options);
  }

  /// Saves the scene as a run folder does, and loads that.
  static void check_round_trip(const Scene& scene) {
    const test::Scratch folder;
    folder.write("scene.yaml", scene.resolved_yaml);
    for (const SceneInput& input : scene.inputs) folder.write(input.name, test::contents(input.source));
    const Scene again = load_scene({.scene = folder.path().string()});
    QCOMPARE(jobs_of(again), jobs_of(scene));
    QCOMPARE(again.resolved_yaml, scene.resolved_yaml);
    QCOMPARE(again.platform_yaml, scene.platform_yaml);
    QCOMPARE(again.actions.size(), scene.actions.size());
    QCOMPARE(again.cluster.accounting.associations.size(), scene.cluster.accounting.associations.size());
    QVERIFY(scene.resolved_yaml.find(fs::temp_directory_path().string()) == std::string::npos);
  }

private slots:
  void numbers_jobs_in_order_of_submission() {
    const Scene scene = load(R"(
set: {slurm.FirstJobId: 100}
jobs:
  - {name: fit, at: 20s, user: bob, sbatch: "-d afterok:{prep} -J shown -a 1-2", runs: 1min, exit: 3}
  - {name: prep, sbatch: -n 4 -t 10}
  - {at: 20s, sbatch: "sbatch --mem=1.5G --wrap 'echo ${HOME}'"}
events:
  - {at: 2h, do: "scancel {fit}_2"}
  - {at: 1h, do: "scontrol create reservation StartTime={t+7200} Duration=5 Nodes=n1 Users=bob"}
  - {at: 1h, do: squeue}
)");
    QCOMPARE(jobs_of(scene),
             "100 prep 0 600 4 0 \n101_1 shown 20 60 0 0 \n101_2 shown 20 60 0 0 \n"
             "102 sbatch 20 0 0 0 Invalid --mem specification\n");
    const std::vector<Job>& jobs = scene.workload.jobs;
    QCOMPARE(jobs[0].user.str(), "user");
    QCOMPARE(jobs[1].dependency.str(), "afterok:100");
    QCOMPARE(jobs[1].outcome, JobState::Failed);
    QCOMPARE(scene.actions.size(), 2);
    QCOMPARE(std::get<CreateReservation>(scene.actions[0].action).reservation.when.from, hour * 2);
    QCOMPARE(std::get<ChangeJobs>(scene.actions[1].action).jobs.ids.at(0), (JobId{101, 2}));
    VERIFY_CONTAINS(all_notes(scene), "squeue only prints");
    check_round_trip(scene);
  }

  void reads_scripts_as_raw_bytes() {
    scratch_.write("a/job.sh", "#!/bin/sh\n#SBATCH -n 3 -t 1\n");
    scratch_.write("b/job.sh", "#!/bin/sh\r\n#SBATCH -n 5\r\n");
    scratch_.write("c.sh", "#!/bin/sh\n#SBATCH -J inner -n 7 -t 1\n");
    const Scene scene = load(R"(
jobs:
  - {script: a/job.sh}
  - {script: b/job.sh}
  - {sbatch: -n 2 c.sh input.dat}
  - {script: c.sh, name: outer}
  - {script: c.sh, sbatch: --bogus}
)");
    const std::vector<Job>& jobs = scene.workload.jobs;
    QVERIFY(jobs_of(scene).starts_with("1 job.sh 0 60 3 0 \n"));
    VERIFY_CONTAINS(jobs[1].refusal.str(), "DOS line breaks");
    VERIFY_CONTAINS(jobs_of(scene), "3 inner 0 60 2 0 \n4 outer 0 60 7 0 \n");
    check_round_trip(scene);
  }

  void an_swf_log_brings_its_machine() {
    const std::string log = scratch_.write("logs/two.swf", two_jobs_swf).string();
    const Scene alone = load_scene({.workload = log});
    QCOMPARE(alone.cluster.capacity().cpus, 16);
    QCOMPARE(alone.workload.jobs.size(), 2);
    QCOMPARE(alone.title, "two.swf");
    check_round_trip(alone);

    const Scene mixed = load("workload: logs/two.swf\njobs: [{at: 10s, runs: 5s}]");
    QCOMPARE(mixed.workload.jobs.at(1).id.number, 10);
    const std::string bare = scratch_.write("bare.swf", two_jobs_swf.substr(two_jobs_swf.find('7'))).string();
    VERIFY_CONTAINS(test::error_of([&] { load_scene({.workload = bare}); }), "--platform");
  }

  void a_log_of_another_cluster_gets_the_remedy() {
    SceneOptions options{.workload = scratch_.write("march.sacct", one_job_sacct).string()};
    const std::string notes = all_notes(load_scene(options));
    VERIFY_CONTAINS(notes, "runs on phoebe");
    VERIFY_CONTAINS(notes, "--set workload.partition=cpu");
    options.settings = {"workload.partition=cpu"};
    options.accounts = {(test::source_dir() / "tests/data/slurm/scenarios/limits/sacctmgr.txt").string()};
    const Scene moved = load_scene(options);
    QCOMPARE(moved.workload.jobs.at(0).partition.str(), "cpu");
    QVERIFY(!moved.cluster.accounting.associations.empty());
    check_round_trip(moved);
  }

  void other_hardware_gets_the_same_jobs() {
    const Scene usual = load_scene({});
    const Scene larger = load_scene({.settings = {"nodes.n.count=24", "nodes.n.memory=256GB"}});
    QCOMPARE(larger.cluster.nodes.size(), usual.cluster.nodes.size() + 4);
    QCOMPARE(jobs_of(larger), jobs_of(usual));
    check_round_trip(larger);
    QCOMPARE(jobs_of(load(larger.resolved_yaml, {.settings = {"nodes.n.count=30"}})), jobs_of(usual));
    QVERIFY(jobs_of(load_scene({.seed = usual.seed + 1})) != jobs_of(usual));
  }

  void statistics_cover_a_job_added_after_the_workload() {
    const Scene scene = load("workload: {duration: 1h}\njobs: [{at: 5h, runs: 1s}]");
    QCOMPARE(scene.workload.steady_period->to.value, 18'000.0);
  }

  void options_win_over_the_scene() {
    const Scene scene = load(
        "policy: FCFS\nseed: 3\njobs: [{name: a, runs: 1s}, {name: b, runs: 1s}]\n"
        "set: {nodes: {n: {count: 5}, s: {count: 1}}, jobs.a.runs: 2s, jobs.b.runs: 2s}",
        {.policy = Policy::Easy, .settings = {"nodes.n.count=6", "jobs.1.runs=3s", "seed=4"}});
    QCOMPARE(scene.policy, Policy::Easy);
    QCOMPARE(scene.seed, 4);
    QCOMPARE(scene.cluster.nodes.size(), 6 + 1 + 2);
    QCOMPARE(jobs_of(scene), "1 a 0 2 0 0 \n2 b 0 3 0 0 \n");
  }

  void sbatch_knows_the_platforms_generic_resources() {
    const Scene scene = load(R"(
platform: {nodes: {x: {count: 1, cores: 4, memory: 8GB, other_gres: "mps:100"}}}
jobs: [{sbatch: "--gres=mps:50", runs: 1s}, {sbatch: "--gres=fpga:1", runs: 1s}]
)");
    QCOMPARE(jobs_of(scene), "1 sbatch 0 1 0 0 \n2 sbatch 0 1 0 0 Invalid generic resource (gres) specification\n");
    VERIFY_CONTAINS(all_notes(scene), "--gres=mps is not modelled");
  }

  void one_weight_of_the_mix_can_be_changed() {
    const Scene scene = load("workload: {duration: 2d}", {.settings = {"workload.mix.gpu=0"}});
    QVERIFY(!scene.workload.jobs.empty());
    for (const Job& job : scene.workload.jobs) QCOMPARE(job.resources.gpus_per_node, 0);
  }

  void finds_bundled_names_from_any_folder() {
    const test::Scratch here;
    const WorkingFolder inside(here.path());
    here.write("backfill/scene.yaml", "title: an earlier run");
    QCOMPARE(load_scene({.scene = "backfill"}).title, "Backfill on four nodes");
    QCOMPARE(load_scene({.scene = "./backfill"}).title, "an earlier run");
    VERIFY_CONTAINS(test::error_of([] { load_scene({.scene = "nosuch"}); }), "neighbours, phoebe-week");

    here.write("phoebe", "name: mine\nnodes: {x: {count: 3, cores: 4, memory: 8GB}}");
    const Scene scene = load_scene({.platform = "phoebe"});
    QCOMPARE(scene.title, "Generated jobs on mine");
    QVERIFY(!scene.workload.jobs.empty());
    QCOMPARE(load("").cluster.name, default_platform);
  }

  void reports_faults_with_their_line() {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"jbos: []", "did you mean 'jobs'"},
        {"format: 2", "later twinrack"},
        {"policy: fifo", "fcfs"},
        {"start: 2027-01-04T08:00:30", "whole minute"},
        {"platform: nosuch", "phoebe"},
        {"workload: nosuch.swf", "no such file"},
        {"workload: {laod: 1}", "did you mean 'load'"},
        {"workload: {load: 80}", "load"},
        {"workload: {log: a.swf, load: 1}", "setting of the generator"},
        {"workload: {mix: {mpi: 0}}", "no class"},
        {"jobs: [{runs: 300}]", "runs"},
        {"jobs: [{at: -5s}]", "at"},
        {"jobs: [{work: {cpu: 1h}, runs: 1h}]", "`runs"},
        {"jobs: [{sbatch: -t 0}]", "no time limit"},
        {"jobs: [{script: nosuch.sh}]", "no such file"},
        {"jobs: [{sbatch: -J 'half}]", "Unmatched"},
        {"jobs: [{name: prep}, {sbatch: '-d after:{perp}'}]", "did you mean 'prep'"},
        {"jobs: [{name: a}, {name: a}, {sbatch: '-d after:{a}'}]", "several jobs"},
        {"events: [{at: 1h}]", "do is missing"},
        {"events: [{do: reboot}]", "unknown command"},
        {"set: {jobs.0.runs: 1s}", "lists no `jobs`"},
        {"set: {events.0.at: 1s}", "lists no `events`"},
        {"set: {nodes.m.count: 2}", "no node group"}};
    for (const auto& entry : cases) {
      const std::string message = test::error_of([&] { load("title: t\n" + entry.first); });
      VERIFY_CONTAINS(message, "scene.yaml:2: ");
      VERIFY_CONTAINS(message, entry.second);
    }
    VERIFY_CONTAINS(test::error_of([&] { load("nodes: {n: {count: 1}}"); }), "--platform");
    VERIFY_CONTAINS(test::error_of([&] { load("", {.settings = {"seed"}}); }), "KEY=VALUE");
  }
};

QTEST_APPLESS_MAIN(SceneFileTest)
#include "scene_file_test.moc"
