#include <map>

#include <fmt/format.h>

#include "model/base/slurm_time.hpp"
#include "model/commands/admin_command.hpp"
#include "model/commands/sbatch.hpp"
#include "model/workload/dependency.hpp"
#include "tests/support/tables.hpp"
#include "tests/support/test_files.hpp"

using namespace twinrack;

namespace {

using test::read_table;
using test::Row;

/// n[1-4] in the default partition "cpu", and gpu1 in "gpu".
Cluster small_cluster() {
  Cluster cluster;
  cluster.groups = {{.name = "gpu", .gpus = {{Symbol("a100"), 8}, {Symbol("t4"), 1}}},
                    {.name = "n", .features = {Symbol("amd")}}};
  cluster.nodes = {{"gpu1", 0}, {"n1", 1}, {"n2", 1}, {"n3", 1}, {"n4", 1}};
  cluster.partitions = {{.name = Symbol("cpu"), .nodes = {1, 2, 3, 4}, .is_default = true},
                        {.name = Symbol("gpu"), .nodes = {0}}};
  cluster.slurm.gres_types = {Symbol("gpu"), Symbol("scratch")};
  return cluster;
}

/// Whether the recorded error is one that needs the controller's view of nodes, partitions and licences.
bool is_for_the_controller(const std::string& error) {
  return std::ranges::any_of(std::array{"Requested node configuration", "Invalid node name", "Invalid feature",
                                        "Invalid partition", "Invalid license"},
                             [&](const char* text) { return error.find(text) != std::string::npos; });
}

/// Whether the refusal and one of the recorded lines begin alike, or both end in the verdict on generic resources.
bool says_the_same(const std::string& refusal, const std::string& recorded) {
  const std::string_view verdict = "Invalid generic resource (gres) specification";
  if (recorded.ends_with(verdict)) return refusal.ends_with(verdict);
  const std::size_t length = refusal.starts_with("Unmatched") ? 13 : refusal.starts_with("Batch job") ? 200 : 44;
  return !refusal.empty() && recorded.find(refusal.substr(0, length)) != std::string::npos;
}

}  // namespace

class CommandsTest : public QObject {
  Q_OBJECT

  Cluster cluster_ = small_cluster();

  CommandContext context() const { return {cluster_, Calendar{}, hour, Symbol("alice")}; }

  Submission submit(std::string_view line, const BatchScript& script = {"job.sh", "#!/bin/sh\n"}) const {
    return sbatch(split_words(line), context(), [&](const std::string& name) {
      return name.empty() || name == script.name ? std::optional(script) : std::nullopt;
    });
  }

  template <class Kind>
  Kind action(std::string_view line) const {
    return std::get<Kind>(admin_command(split_words(line), context()).actions.at(0));
  }

  std::string error_of(std::string_view line) const {
    try {
      admin_command(split_words(line), context());
    } catch (const CommandError& error) {
      return error.what();
    }
    return "no error";
  }

  static void compare(const Submission& submission, Row& row) {
    const Job& job = submission.job;
    if (row["result"] == "rejected") {
      const bool is_left = job.refusal.empty() && is_for_the_controller(row["stderr"]);
      QVERIFY2(is_left || says_the_same(job.refusal.str(), row["stderr"]), job.refusal.str().c_str());
      return;
    }
    const ResourceRequest& request = job.resources;
    QCOMPARE(job.refusal.str(), "");
    if (row.contains("JobName")) QCOMPARE(job.name.str(), row["JobName"]);
    if (job.time_limit != Seconds{}) QCOMPARE(format_slurm_duration(job.time_limit), row["TimeLimit"]);
    QCOMPARE(fmt::format("{}", fmt::join(submission.tasks, ",")), row["array_tasks"]);
    // The controller rounds tasks up to fill --ntasks-per-node, and adds CPUs to meet MaxMemPerCPU.
    const int per_node = std::max(request.tasks_per_node, 1);
    const int tasks = (request.tasks + per_node - 1) / per_node * per_node;
    if (tasks > 0) QCOMPARE(std::to_string(tasks), row["NumTasks"]);
    if (row["Partition"] != "capped") QCOMPARE(std::to_string(std::max(request.cpus_per_task, 1)), row["CPUs/Task"]);
    if (row["state"] != "RUNNING") return;

    const int nodes = std::stoi(row["NumNodes"]);
    QVERIFY(nodes >= request.min_nodes && (request.max_nodes == 0 || nodes <= request.max_nodes));
    if (request.memory_per == MemoryPer::Node && request.memory.value > 0) {
      VERIFY_CONTAINS(row["per_node"], fmt::format("Mem={}", request.memory.value));
    }
    const int gpus = std::max({request.gpus, request.gpus_per_node * nodes, request.gpus_per_task * request.tasks});
    const std::size_t recorded = row["TRES"].find("gres/gpu=");
    if (request.exclusive == Exclusive::No) {
      QCOMPARE(gpus, recorded == std::string::npos ? 0 : std::stoi(row["TRES"].substr(recorded + 9)));
    }
  }

private slots:
  void agrees_with_real_sbatch_data() {
    QTest::addColumn<QString>("folder");
    QTest::addColumn<QString>("table");
    QTest::addColumn<int>("index");
    for (const char* folder : {"requests", "requests-unusual"}) {
      for (const char* table : {"requests.tsv", "scripts.tsv"}) {
        int index = 0;
        for (Row& row : read_table(test::source_dir() / "tests/data/slurm" / folder / table)) {
          QTest::newRow((row["sbatch_args"] + row["script"]).c_str()) << folder << table << index++;
        }
      }
    }
  }

  void agrees_with_real_sbatch() {
    QFETCH(QString, folder);
    QFETCH(QString, table);
    QFETCH(int, index);
    const auto path = test::source_dir() / "tests/data/slurm" / folder.toStdString();
    Row row = read_table(path / table.toStdString()).at(index);
    const std::string script = row["script"];
    compare(script.empty() ? submit(row["sbatch_args"] + " job.sh")
                           : submit(script, {script, test::contents(path / "scripts" / script)}),
            row);
  }

  void splits_words_without_a_shell() {
    QCOMPARE(split_words(R"(-C intel&ib|x;y -J "a b"'$c' \" '' $(id) a#b # rest)"),
             (Words{"-C", "intel&ib|x;y", "-J", "a b$c", "\"", "", "$(id)", "a#b"}));
    QCOMPARE(split_words("# first\n-n 4 \\\n -t 5 # more\n-H"), (Words{"-n", "4", "-t", "5", "-H"}));
    QVERIFY_THROWS_EXCEPTION(CommandError, split_words("-J 'half"));
  }

  void the_command_line_wins_over_the_script() {
    const Job job = submit("-n2 -J mine", {"a.sh", "#!/bin/sh\n#SBATCH -n 8 -J theirs -t 5\n#PBS -q gpu\n"}).job;
    QCOMPARE(job.resources.tasks, 2);
    QCOMPARE(job.name.str(), "mine");
    QCOMPARE(job.time_limit.value, 300.0);
    QCOMPARE(job.partition.str(), "gpu");
  }

  void reads_what_the_recordings_do_not_show() {
    const Job job =
        submit("-HA phys -q high --begin=now+90 --nice --no-requeue --res=r -d afterok:7 -a 1-9%2 -x n3,n2").job;
    QVERIFY(job.held);
    QCOMPARE(job.account.str() + job.qos.str() + job.reservation.str() + job.dependency.str(), "physhighrafterok:7");
    QCOMPARE(job.begin.value, 3690.0);
    QCOMPARE(job.nice, 100);
    QCOMPARE(job.requeue, Choice::No);
    QCOMPARE(job.array_throttle, 2);
    QCOMPARE(job.resources.excluded_nodes.str(), "n[2-3]");
    QCOMPARE(submit("-N 2").job.resources.tasks, 0);
    QCOMPARE(submit("--wrap 'sleep 1'").job.name.str(), "wrap");
  }

  void notes_only_what_bears_on_scheduling() {
    for (const char* line : {"-L a:1", "--deadline=tomorrow", "-s", "--switches=1", "--prefer=amd", "--tmp=1G",
                             "--gres=scratch:10G", "--gres=gpu:a100:1,gpu:t4:1", "-n1 : -n2"}) {
      const Submission submission = submit(line);
      QVERIFY2(submission.job.refusal.empty() && submission.notes.size() == 1, line);
    }
    QVERIFY(submit("-o x -e y --mail-type=ALL -D /tmp --export=NONE --wckey=k -m block").notes.empty());
  }

  void huge_counts_do_not_wrap_round() {
    QCOMPARE(submit("-N 2000000000 --ntasks-per-node=2000000000").job.resources.tasks, no_limit);
    QCOMPARE(submit("--gres=gpu:65537").job.resources.gpus_per_node, 32'767);
    QCOMPARE(submit("--mem=9000000000000000000T").job.resources.memory.value, no_limit);
    VERIFY_CONTAINS(submit("-n 4294967297").job.refusal.str(), "Invalid numeric value");
  }

  void an_array_becomes_one_job_for_each_task() {
    std::vector<Job> jobs;
    submit("--array=0-8:4").append_to(jobs);
    QCOMPARE(jobs.size(), 3);
    QCOMPARE(jobs[2].id.task, 8);
    submit("--array=0-8:4 -t soon").append_to(jobs);
    QCOMPARE(jobs.size(), 4);
  }

  void reads_dependencies() {
    const Dependency all = *parse_dependency("AfterOK:12:13_2,after:5+10,singleton,7,aftercorr:9_[1-2]");
    QVERIFY(!all.any_suffices);
    QCOMPARE(all.conditions.size(), 7);
    QCOMPARE(all.conditions[1].job, (JobId{13, 2}));
    QCOMPARE(all.conditions[2].delay.value, 600.0);
    QCOMPARE(all.conditions[3].kind, Dependency::Kind::Singleton);
    QCOMPARE(all.conditions[4].kind, Dependency::Kind::AfterAny);
    QCOMPARE(all.conditions[6].job, (JobId{9, 2}));
    QVERIFY(parse_dependency("afterok:1?afternotok:2_*(unfulfilled)")->any_suffices);
    for (const char* bad : {"afterok:0", "afterok:1,", "after:1+0", "afterok:1_", "afterok:1_[2", "afterok::1"}) {
      QVERIFY2(!parse_dependency(bad), bad);
    }
  }

  void changes_nodes_and_partitions() {
    const auto drain = action<ChangeNodes>("scontrol update NodeName=n[3,1] State=DRAIN Reason=\"bad disk\"");
    QCOMPARE(drain.nodes, (std::vector{1, 3}));
    QCOMPARE(drain.health, NodeHealth::Drained);
    QCOMPARE(drain.reason.str(), "bad disk");
    QCOMPARE(action<ChangeNodes>("scontrol u node=ALL st=down r=x").nodes.size(), 5);
    QCOMPARE(action<ChangeNodes>("scontrol update node n1 state=resume").health, NodeHealth::Up);
    const auto partition = action<ChangePartition>("scontrol update Partition=gpu State=down MaxTime=1-0");
    QCOMPARE(partition.state, PartitionState::Down);
    QCOMPARE(partition.max_time, day);
  }

  void changes_jobs() {
    using Verb = ChangeJobs::Verb;
    const auto update = action<ChangeJobs>("scontrol update job=3 TimeLimit+=30 Partition=gpu nice=5");
    QCOMPARE(update.time_limit, minute * 30);
    QCOMPARE(update.time_limit_sign, 1);
    QCOMPARE(update.new_partition.str(), "gpu");
    QCOMPARE(update.nice, 5);
    QCOMPARE(action<ChangeJobs>("scontrol update JobId=3 TimeLimit=-10").time_limit_sign, -1);
    QCOMPARE(action<ChangeJobs>("scontrol hold 1,2_[3-4] 5").jobs.ids, (std::vector<JobId>{{1}, {2, 3}, {2, 4}, {5}}));
    QCOMPARE(action<ChangeJobs>("scontrol release Name=fit").jobs.name.str(), "fit");
    const std::map<std::string, Verb> verbs{
        {"HOLD", Verb::Hold},  {"uhold", Verb::UserHold},          {"rel", Verb::Release},  {"req", Verb::Requeue},
        {"su", Verb::Suspend}, {"requeuehold", Verb::RequeueHold}, {"resume", Verb::Resume}};
    for (const auto& [word, verb] : verbs) QCOMPARE(action<ChangeJobs>("scontrol " + word + " 1").verb, verb);
  }

  void creates_and_deletes_reservations() {
    const auto made = action<CreateReservation>(
        "scontrol create res ReservationName=m start=now+1hour duration=90 nodes=ALL user=root "
        "flags=maint,ignore_jobs,weekly");
    QCOMPARE(made.reservation.when.from, hour * 2);
    QCOMPARE(made.reservation.when.to, hour * 3.5);
    QCOMPARE(made.reservation.nodes.size(), 5);
    QVERIFY(made.reservation.maintenance && made.ignore_jobs && !made.overlap);
    QCOMPARE(made.repeat, week);
    const auto counted =
        action<CreateReservation>("scontrol create reservation StartTime=now EndTime=noon NodeCnt=2 Accounts=a");
    QCOMPARE(counted.node_count, 2);
    QCOMPARE(counted.reservation.nodes, (std::vector{1, 2, 3, 4}));
    QCOMPARE(counted.reservation.when.to, hour * 12);
    for (const char* line : {"scontrol delete ReservationName=m", "scontrol delete reservation m"}) {
      QCOMPARE(action<DeleteReservation>(line).name.str(), "m");
    }
  }

  void cancels_by_filter() {
    const JobFilter filter = action<ChangeJobs>("scancel 4 -u bob --state=pd -pgpu --name x -w n1 5_2").jobs;
    QCOMPARE(filter.ids, (std::vector<JobId>{{4}, {5, 2}}));
    QCOMPARE(filter.user.str() + filter.partition.str() + filter.name.str(), "bobgpux");
    QCOMPARE(filter.state, JobState::Pending);
    QCOMPARE(filter.nodes, std::vector{1});
  }

  void commands_that_change_nothing_get_a_note() {
    for (const char* line : {"squeue --start", "sinfo -N", "scontrol -d show job 1", "scancel -s USR1 1"}) {
      const CommandEffect effect = admin_command(split_words(line), context());
      QVERIFY2(effect.actions.empty() && effect.notes.size() == 1, line);
    }
  }

  void refuses_bad_commands() {
    const std::string reserve = "scontrol create reservation Nodes=n1 ";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "no command"},
        {"scontol hold 1", "did you mean 'scontrol'"},
        {"scontrol", "unknown"},
        {"scontrol update NodeName=n9 State=DOWN Reason=x", "no node 'n9'"},
        {"scontrol update NodeName=n1 State=DOWN", "must specify a reason"},
        {"scontrol update NodeName=n1 State=DRAIN Reason=bad disk", "quotes"},
        {"scontrol update NodeName=n1 Weight=3", "not modelled"},
        {"scontrol update PartitionName=gpus State=UP", "did you mean 'gpu'"},
        {"scontrol hold fit", "Invalid job id"},
        {reserve + "Users=a Duration=5", "start time"},
        {reserve + "StartTime=now Duration=5", "Users or Accounts"},
        {reserve + "Users=a StartTime=2027-01-01 Duration=5", "already"},
        {reserve + "Users=a StartTime=now Duration=5 NodeCnt=2", "1 node"},
        {"scancel", "No job identification"},
        {"scancel -u ''", "needs a value"},
        {"scancel -u bob -R course", "not modelled"}};
    for (const auto& [line, part] : cases) VERIFY_CONTAINS(error_of(line), part);
  }
};

QTEST_APPLESS_MAIN(CommandsTest)
#include "commands_test.moc"
