#include <algorithm>
#include <cmath>

#include "model/formats/logs/sacct_values.hpp"
#include "tests/support/job_logs.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

/// A Unix time, this many seconds after a whole minute.
std::int64_t at(double seconds) { return 1'800'000'000 + static_cast<std::int64_t>(seconds); }

/// The job of a one-minute run with these further columns.
Job job_with(std::string_view names, std::string_view values) {
  return log_of(fmt::format("JobID|Submit|Elapsed|{}\n1|{}|00:01:00|{}\n", names, at(0), values)).workload.jobs.at(0);
}

std::string memory_of(const Job& job) {
  constexpr std::array per{"default", "node", "cpu", "gpu"};
  return fmt::format("{} {}", job.resources.memory.value, per.at(static_cast<std::size_t>(job.resources.memory_per)));
}

constexpr std::string_view runs_header = "JobID|Submit|Start|End|NCPUS\n";
std::string run_row(int id, double submit, double start, double end) {
  return fmt::format("{}|{}|{}|{}|1\n", id, at(submit), at(start), at(end));
}

std::ptrdiff_t already_running(const JobLog& log) {
  return std::ranges::count_if(log.workload.jobs, [](const Job& job) { return job.recorded.already_running; });
}

JobLog sample(const char* name) {
  return read_job_log(read_text_file(source_dir() / "tests/data/slurm/samples" / name));
}

}  // namespace

class SacctReplayTest : public QObject {
  Q_OBJECT

private slots:
  void memory_in_every_spelling() {
    for (const auto& [written, meant] : {std::pair{"2800Mc", "2800 cpu"},
                                         {"62.50Gn", "64000 node"},
                                         {".50Gn", "512 node"},
                                         {"2147486448Mn", "2800 cpu"},
                                         {"9223372036854778608Mn", "2800 cpu"},
                                         {"2252800K", "1100 node"},
                                         {"1T", "524288 node"},
                                         {"16G?", "8192 node"},
                                         {"1,50Gc", "1536 cpu"},
                                         {"0n", "0 default"},
                                         {"0?", "0 default"},
                                         {"", "0 default"}}) {
      QCOMPARE(memory_of(job_with("NCPUS|NNodes|ReqMem", fmt::format("8|2|{}", written))), meant);
    }
    QCOMPARE(memory_of(job_with("ReqMem|AllocTRES", "2G|cpu=128,mem=500G,node=2")), "256000 node");
    QCOMPARE(memory_of(job_with("AllocTRES", "cpu=5,mem=10G,node=2")), "2048 cpu");
  }

  void time_limits_in_every_spelling() {
    for (const auto& [written, meant] : {std::pair{"125-00:00:00", day * 125},
                                         {"1:30:00", minute * 90},
                                         {"30:00", minute * 30},
                                         {"90", minute * 90},
                                         {"1 days 02:00:00", hour * 26},
                                         {"UNLIMITED", never},
                                         {"Partition_Limit", {}},
                                         {"INVALID", {}}}) {
      QVERIFY2(job_with("NCPUS|Timelimit", fmt::format("1|{}", written)).time_limit == meant, written);
    }
    QCOMPARE(job_with("NCPUS|TimelimitRaw", "1|2879").time_limit.value, 2'879 * 60);
    QCOMPARE(job_with("NCPUS", "1").time_limit.value, 60);
  }

  void counts_in_every_spelling() {
    for (const char* written : {"1536", "1536.0", "1,536", "1.536", "1 536", "1\u00A0536", "1.536,0", "1.50K"}) {
      QVERIFY2(sacct::parse_count(written) == 1'536, written);
    }
    for (const char* bad : {"2.000", "1.5", "-1", "nan", "1e30"}) QVERIFY2(!sacct::parse_count(bad), bad);
    QCOMPARE(job_with("NCPUS|AllocTRES", "1.02K|cpu=1040").resources.tasks, 1'040);
  }

  void a_gpu_counts_once() {
    const auto gpus = [](std::string_view names, std::string_view values) {
      const ResourceRequest asked = job_with(names, values).resources;
      return fmt::format("{}/node {} {}", asked.gpus_per_node, asked.gpus, asked.gpu_type.str());
    };
    QCOMPARE(gpus("AllocTRES", "cpu=2,gres/gpu:a100=4,gres/gpu=4,gres/gpumem=80G,node=2"), "2/node 0 a100");
    QCOMPARE(gpus("AllocTRES", "cpu=2,gres/gpu:a100=2,gres/gpu:v100=1,node=2"), "0/node 3 ");
    QCOMPARE(gpus("ReqTRES|AllocTRES", "cpu=1,gres/gpu=1|cpu=1,gres/gpu:a100=1,gres/gpu=1,node=1"), "1/node 0 ");
    QCOMPARE(gpus("NCPUS|NNodes|ReqGRES", "2|2|mic:1,gpu:k80:2"), "2/node 0 k80");
    QCOMPARE(gpus("NCPUS|NNodes|ReqGRES", "2|2|gpu"), "1/node 0 ");
  }

  void array_ranges_are_expanded_within_bounds() {
    for (const auto& [id, count] : {std::pair{"1_[1-3,7]", 4},
                                    {"1_[0-9:3%2]", 4},
                                    {"1_[1,3,5...]", 2},
                                    {"1_[4-9+", 6},
                                    {"1+2", 1},
                                    {"1_[3-1]", 0},
                                    {"1_[0-4000001]", 0},
                                    {"1_[1-2:0]", 0},
                                    {"1_[]", 0},
                                    {"1_[2]x", 0}}) {
      const auto parsed = sacct::parse_record_id(id);
      QVERIFY2((parsed ? parsed->job_count() : 0) == count, id);
    }
    const JobLog log = log_of(fmt::format("{}1_[1-4000000]|{}|{}|{}|1\n", runs_header, at(0), at(0), at(1)));
    QCOMPARE(log.records, 1);
    QCOMPARE(left_out_of(log), 4'000'000);
  }

  void jobs_that_never_ran_queue_or_are_left_out() {
    const JobLog log = log_of(fmt::format(
        "JobID|Submit|Eligible|Start|End|State|Reason|NodeList|NCPUS|NNodes\n"
        "1|{0}|{1}|{2}|{2}|CANCELLED by 5|None|None assigned|200|1\n2|{0}|Unknown|None|{2}|CANCELLED|None||1|1\n"
        "3|{0}|{0}|None|{2}|CANCELLED|JobHeldUser||1|1\n4|{0}|{0}|{2}|Unknown|PENDING|Priority||1|1\n",
        at(10), at(20), at(90)));
    const auto& jobs = log.workload.jobs;
    QCOMPARE(jobs.size(), 3U);
    QVERIFY(jobs[0].recorded.cancelled_while_pending && jobs[0].recorded.start == never);
    QCOMPARE(jobs[0].begin.value, 20);
    QCOMPARE(jobs[0].recorded.end.value, 90);
    QCOMPARE(jobs[0].resources.max_nodes, 0);
    QVERIFY(!jobs[0].held && jobs[1].held && jobs[2].held);
    VERIFY_CONTAINS(log.workload.left_out.at(0).cause, "still pending");
  }

  void a_running_job_runs_for_the_time_seen() {
    const JobLog log =
        log_of(fmt::format("{}1|{}|{}|Unknown|1\n{}", runs_header, at(0), at(10), run_row(2, 0, 0, 500)));
    QCOMPARE(log.workload.jobs.at(0).runtime.value, 490);
    VERIFY_CONTAINS(notes_of(log), "1 job still running");
  }

  void resources_that_are_not_modelled_are_reported() {
    std::string text = "JobID|Submit|Start|End|AllocTRES\n";
    int id = 0;
    for (const char* more : {"license/matlab=1", "gres/shard:a100=2", "gres/gpu=1,gres/gpumem=0", "billing=4"})
      text += fmt::format("{}|{}|{}|{}|cpu=1,{}\n", ++id, at(0), at(0), at(10), more);
    VERIFY_CONTAINS(notes_of(log_of(text)), "2 jobs used licences or generic resources");
  }

  void reused_ids_are_kept_but_overlapping_dumps_are_merged() {
    const std::string first = std::string(runs_header) + run_row(1, 0, 0, 50) + run_row(1, 900, 900, 910);
    QCOMPARE(log_of(first).workload.jobs.size(), 2U);
    const JobLog merged = log_of(first + std::string(runs_header) + run_row(1, 900, 900, 990));
    QCOMPARE(merged.workload.jobs.size(), 2U);
    QCOMPARE(merged.workload.jobs[1].runtime.value, 90);
    QCOMPARE(merged.workload.left_out.at(0).first_place, "log:3");
  }

  void an_unexplained_wait_shows_that_the_log_was_cut() {
    const JobLog log = log_of(std::string(runs_header) + run_row(1, 0, 7'200, 90'000) + run_row(2, 60, 90'000, 90'100) +
                              run_row(3, 86'400, 86'400, 86'500) + run_row(4, 86'460, 90'100, 90'200));
    QCOMPARE(already_running(log), 1);
    QVERIFY(log.workload.jobs[0].recorded.already_running);
    QCOMPARE(log.workload.jobs[1].begin.value, 7'200);
    QCOMPARE(log.workload.steady_period->from.value, 7'200);
    QCOMPARE(log.workload.steady_period->to.value, 86'460);
  }

  void stragglers_show_that_the_log_was_cut() {
    std::string text = std::string(runs_header) + run_row(1, 0, 0, 500'000);
    for (int i = 0; i < 50; ++i) text += run_row(2 + i, 400'000 + 60 * i, 400'000 + 60 * i, 400'030 + 60 * i);
    const JobLog log = log_of(text);
    QVERIFY(log.workload.jobs[0].recorded.already_running);
    QCOMPARE(already_running(log), 2);
    QCOMPARE(log.workload.steady_period->from.value, 400'030);
  }

  void a_log_that_starts_empty_has_every_start_simulated() {
    const std::string header(runs_header);
    QCOMPARE(already_running(log_of(header + run_row(1, 0, 1, 600) + run_row(2, 5, 600, 700))), 0);
    QCOMPARE(already_running(log_of(header + run_row(1, 0, 3'600, 4'000) + run_row(2, 5, 3'600, 4'000))), 0);
    std::string long_jobs = header;
    for (int i = 0; i < 100; ++i) long_jobs += run_row(i, 600 * i, 600 * i, 600 * i + 20'000);
    QCOMPARE(already_running(log_of(long_jobs)), 0);
  }

  /// One real cluster, dumped as a table and as JSON a few seconds later.
  void table_and_json_agree() {
    const JobLog table = sample("sacct-P-ALL-duplicates.txt");
    const JobLog json = sample("sacct.json");
    QCOMPARE(table.records, 25);
    QCOMPARE(json.records, 25);
    QCOMPARE(json.steps, table.steps);
    QCOMPARE(json.workload.jobs.size(), table.workload.jobs.size());
    for (std::size_t i = 0; i < table.workload.jobs.size(); ++i) {
      const auto facts = [&](const JobLog& log) {
        const Job& job = log.workload.jobs[i];
        return std::tuple(job.id, job.name, job.user, job.account, job.partition, job.qos, job.resources, job.submit,
                          job.begin, job.time_limit, job.outcome, job.recorded.start, job.recorded.nodes);
      };
      QVERIFY2(facts(table) == facts(json), to_string(table.workload.jobs[i].id).c_str());
    }
    const auto& jobs = table.workload.jobs;
    QCOMPARE(std::ranges::find(jobs, JobId{9}, &Job::id)->name.str(), "a name, with|pipe");
    QCOMPARE(std::ranges::count(jobs, JobId{6}, &Job::id), 2);
    const Job& requeued = *std::ranges::find(jobs, JobId{6}, &Job::id);
    QVERIFY(requeued.outcome == JobState::Requeued && requeued.requeue == Choice::No && requeued.recorded.may_overrun);
    for (const char* brief : {"sacct.txt", "sacct-X-P.txt"}) {
      QCOMPARE(sample(brief).records, 24);
      VERIFY_CONTAINS(sample(brief).cannot_replay, "Submit");
    }
  }

  /// The figures are from the corpus's README, which counted them with another parser. -1 where it gives none.
  void sites_dumps_give_their_known_counts() {
    SKIP_WITHOUT_TEST_DATA();
    const char* const xdmod =
        "JobID,JobIDRaw,Cluster,Partition,QOS,Account,Group,GID,User,UID,Submit,Eligible,Start,End,Elapsed,ExitCode,"
        "State,NNodes,NCPUS,ReqCPUS,ReqMem,ReqTRES,AllocTRES,Timelimit,NodeList,JobName";
    const char* const sonar =
        "JobID,JobIDRaw,User,Account,State,Start,End,AveCPU,AveDiskRead,AveDiskWrite,AveRSS,AveVMSize,ElapsedRaw,"
        "ExitCode,Layout,MaxRSS,MaxVMSize,MinCPU,ReqCPUS,ReqMem,ReqNodes,Reservation,Submit,Suspended,SystemCPU,"
        "TimelimitRaw,UserCPU,NodeList,Partition,AllocTRES,Priority,JobName";
    const char* const aws =
        "State,JobID,ReqCPUS,ReqMem,ReqNodes,Constraints,Submit,Eligible,Start,Elapsed,Suspended,End,ExitCode,"
        "DerivedExitCode,AllocNodes,NCPUS,MaxDiskRead,MaxDiskWrite,MaxPages,MaxRSS,MaxVMSize,CPUTime,UserCPU,SystemCPU,"
        "TotalCPU";
    struct Known {
      const char* file;
      const char* columns;
      std::int64_t records, steps, started, with_gpus;
      double mean_wait;
    };
    for (const Known& known : std::initializer_list<Known>{
             {"ub-micro-500.psv", "", 500, 0, 500, 53, 12'301.4},
             {"xdmod-pozidriv.psv", xdmod, 11'704, 0, 11'285, 0, 6'687.8},
             {"xdmod-array-ranges.psv", xdmod, 6, 0, 23, 0, -1},
             {"uio-fox-2025.psv", sonar, 122, 179, 87, 65, 34'659.4},
             {"aws-cloud-2022.psv", aws, 483, 395, 423, 0, 224.6},
             {"kabre-2024.psv", "", 30'376, 0, 0, 0, -1},
             {"ub-hpc-2021-all-fields.psv", "", 12, 2, 6, 0, -1},
             {"meta-custom-delimiter.txt", "", 4, 2, 4, 4, 4'089.8},
             {"meta-steps-only.psv", "", 0, 68, 0, 0, -1},
             {"aalto-2019.psv", "", 2, 3, 2, 0, 1},
             {"fixed-width-steps.txt", "", 1'239, 1'785, 0, 0, -1},
             {"mila-21.08.json", "", 1, 0, 1, 1, -1},
             {"mila-23.11.json", "", 1, 0, 1, 1, -1},
             {"nrel-eagle-sample.csv", "", 1'000, 0, 1'000, 4, 345.4},
         }) {
      const TextFile file = read_text_file(test_data() / "corpus/sacct" / known.file);
      const JobLog log = read_job_log(file, column_list(known.columns));
      std::int64_t started = 0, with_gpus = 0;
      double waits = 0;
      for (const Job& job : log.workload.jobs) {
        if (job.recorded.start == never) continue;
        ++started;
        with_gpus += job.resources.gpus + job.resources.gpus_per_node > 0 ? 1 : 0;
        waits += (job.recorded.start - job.submit).value;
      }
      QVERIFY2(std::tie(log.records, log.steps, started, with_gpus) ==
                   std::tie(known.records, known.steps, known.started, known.with_gpus),
               known.file);
      QVERIFY2(known.mean_wait < 0 || std::abs(waits / static_cast<double>(started) - known.mean_wait) < 0.051,
               known.file);
      QCOMPARE(std::ssize(log.workload.jobs) + left_out_of(log), std::max(known.records, known.started));
      QCOMPARE(log.cannot_replay.empty(), known.started > 0);
      if (*known.columns != '\0') VERIFY_CONTAINS(error_of([&] { read_job_log(file); }), "--columns");
      if (file.path.stem() == "ub-micro-500") QCOMPARE(already_running(log), 0);
    }
  }
};

QTEST_GUILESS_MAIN(SacctReplayTest)
#include "sacct_replay_test.moc"
