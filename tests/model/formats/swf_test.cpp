#include "tests/support/job_logs.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

/// The first eleven fields, followed by user 7, group 3 and five unknowns.
std::string row(std::string_view fields) { return fmt::format("{} 7 3 -1 -1 -1 -1 -1\n", fields); }

std::string plain_row() { return row("1 0 -1 10 1 -1 -1 1 20 -1 1"); }

}  // namespace

class SwfTest : public QObject {
  Q_OBJECT

private slots:
  void a_row_becomes_a_job() {
    const JobLog log =
        log_of("; UnixStartTime: 1000000000\n; TimeZone: 3600\n" + row("42 100 5 61 8 55.5 -1 6 90 2049 0"));
    const Job& job = log.workload.jobs.at(0);
    QCOMPARE(log.workload.calendar.format({}), "2001-09-09T02:46:40");
    QCOMPARE(to_string(job.id), "42");
    QCOMPARE(job.submit.value, 100);
    QCOMPARE(job.runtime.value, 61);
    QCOMPARE(job.time_limit.value, 90);
    QCOMPARE(job.recorded.start.value, 105);
    QCOMPARE(job.recorded.end.value, 166);
    QVERIFY((job.resources == ResourceRequest{.tasks = 8, .memory_per = MemoryPer::Cpu, .memory = {3}}));
    QCOMPARE(job.outcome, JobState::Failed);
    QCOMPARE(job.user.str() + job.account.str(), "73");
    QVERIFY(!log.machine);
  }

  void gaps_are_filled_and_rows_sorted() {
    const JobLog log = log_of(row("1 50 -1 30 -1 -1 -1 4 -1 -1 1") + "\n" + row("1 10 -1 30 2 -1 -1 2 20 -1 5") +
                              row("3 10 -1 30 3 -1 -1 3 60 -1 1") + row("4 20 -1 0 2 -1 -1 2 20 -1 5"));
    const auto& jobs = log.workload.jobs;
    QCOMPARE(log.records, 4);
    QCOMPARE(jobs.size(), 3U);
    QCOMPARE(jobs[0].resources.tasks * 100 + jobs[1].resources.tasks * 10 + jobs[2].resources.tasks, 234);
    QCOMPARE(jobs[2].time_limit.value, 30);
    QCOMPARE(jobs[0].runtime.value, 30);
    QVERIFY(!jobs[0].recorded.may_overrun && jobs[0].recorded.start == never);
    QCOMPARE(log.workload.left_out.at(0).first_place, "log:5");
    QCOMPARE(log.workload.steady_period->from.value, 10);
    QCOMPARE(log.workload.steady_period->to.value, 50);
    VERIFY_CONTAINS(notes_of(log), "1 job without a requested time");
    VERIFY_CONTAINS(notes_of(log), "1 job ran past");
  }

  void the_machine_has_exactly_the_stated_processors() {
    const auto machine = [](const char* header) {
      const JobLog log = log_of(header + plain_row());
      return log.machine ? fmt::format("{}x{}", log.machine->nodes, log.machine->cpus_per_node) : notes_of(log);
    };
    QCOMPARE(machine("; MaxNodes: 10\n; MaxProcs: 100\n"), "10x10");
    QCOMPARE(machine("; MaxNodes: 9\n; MaxProcs: 100\n"), "10x10");
    QCOMPARE(machine(";maxnodes:\t12 (thin)\n"), "12x1");
    QCOMPARE(machine("; MaxProcs: 4000000\n"), "1000000x4");
    VERIFY_CONTAINS(machine("; MaxProcs: 0\n"), "log:1: 'MaxProcs: 0' is ignored");
  }

  void parts_of_a_job_listed_whole_are_not_run_twice() {
    const std::string rows = plain_row() + row("1 0 -1 4 1 -1 -1 1 20 -1 2") + row("1 0 -1 6 1 -1 -1 1 20 -1 3");
    QCOMPARE(log_of("; Preemption: Double\n" + rows).workload.jobs.size(), 1U);
  }

  void unreadable_rows_are_counted_and_named() {
    for (const std::string& bad :
         {row("2 -5 -1 10 1 -1 -1 1 20 -1 1"), row("2 0 -1 nan 1 -1 -1 1 20 -1 1"),
          row("2 0 -1 1e300 1 -1 -1 1 20 -1 1"), row("2 0 -1 10 99999999999999999999 -1 -1 1 20 -1 1"),
          row("2 0 -1 10 1.5 -1 -1 1 20 -1 1"), row("x 0 -1 10 1 -1 -1 1 20 -1 1"), std::string("2 0 -1 10\n")}) {
      const JobLog log = log_of(plain_row() + bad + plain_row());
      QCOMPARE(log.records, 3);
      QCOMPARE(left_out_of(log), 1);
      QCOMPARE(log.workload.left_out[0].first_place, "log:2");
      VERIFY_CONTAINS(notes_of(log), "log:2: row left out");
      VERIFY_CONTAINS(error_of([&] { log_of("; MaxProcs: 4\n" + bad); }), "log:2: no row can be read as SWF");
    }
    VERIFY_CONTAINS(error_of([] { log_of("; MaxProcs: 4\n"); }), "no jobs");
    VERIFY_CONTAINS(error_of([] { log_of("Dear colleague,\nhere are the jobs.\n"); }), "neither");
  }

  /// The figures are from the corpus's README, which counted them with another parser.
  void archive_logs_give_their_known_counts() {
    SKIP_WITHOUT_TEST_DATA();
    struct Known {
      const char* file;
      std::int64_t records, ran, processor_seconds;
      int processors;
    };
    for (const Known& known : {Known{"HPC2N-2002-2.2-cln.swf.gz", 202'871, 202'871, 15'772'140'964, 240},
                               Known{"KTH-SP2-1996-2.1-cln.swf", 28'476, 28'467, 2'016'591'520, 100},
                               Known{"CEA-Curie-2011-2.1-cln.swf.gz", 312'826, 295'540, 1'283'962'819'886, 93'312},
                               Known{"LLNL-Atlas-2006-2.1-cln.swf.gz", 43'778, 36'600, 108'249'345'064, 9'216},
                               Known{"cerit-wagap-2013.swf", 17'900, 17'898, 9'647'254'226, 0}}) {
      const JobLog log = read_job_log(read_text_file(test_data() / "corpus/swf" / known.file));
      QCOMPARE(log.records, known.records);
      QCOMPARE(std::ssize(log.workload.jobs), known.ran);
      QCOMPARE(left_out_of(log), known.records - known.ran);
      QCOMPARE(log.machine ? log.machine->nodes * log.machine->cpus_per_node : 0, known.processors);
      std::int64_t processor_seconds = 0;
      for (const Job& job : log.workload.jobs) {
        processor_seconds += static_cast<std::int64_t>(job.runtime.value) * job.resources.tasks;
        QVERIFY(job.resources.memory.value <= 2'048);  // One log gives bytes, which must not pass for kilobytes.
      }
      QCOMPARE(processor_seconds, known.processor_seconds);
    }
  }
};

QTEST_GUILESS_MAIN(SwfTest)
#include "swf_test.moc"
