#include <algorithm>
#include <array>
#include <ctime>
#include <random>

#include "tests/support/job_logs.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

struct TrueJob {
  std::time_t submit, start, end;
};

/// As sacct prints it, by the C library's own rules for the zone in TZ.
std::string on_wall_clock(std::time_t moment) {
  std::tm parts{};
  std::array<char, 20> text{};
  std::strftime(text.data(), text.size(), "%FT%T", localtime_r(&moment, &parts));
  return text.data();
}

JobLog log_in_zone(const char* zone, const std::vector<TrueJob>& jobs, bool has_elapsed = true) {
  qputenv("TZ", zone);
  tzset();
  std::string text = fmt::format("JobID|Submit|Start|End|{}|NCPUS\n", has_elapsed ? "ElapsedRaw" : "CPUTimeRAW");
  for (const TrueJob& job : jobs) {
    text += fmt::format("{}|{}|{}|{}|{}|1\n", &job - jobs.data() + 1, on_wall_clock(job.submit),
                        on_wall_clock(job.start), on_wall_clock(job.end), job.end - job.start);
  }
  return log_of(text);
}

std::time_t utc(const char* date) { return *parse_iso_date(date); }

constexpr const char* prague = "CET-1CEST,M3.5.0,M10.5.0/3";

}  // namespace

class ClockChangesTest : public QObject {
  Q_OBJECT

private slots:
  void a_log_gives_the_true_times_data() {
    QTest::addColumn<QByteArray>("zone");
    for (const char* zone :
         {prague, "GMT0BST,M3.5.0/1,M10.5.0", "EET-2EEST,M3.5.0/3,M10.5.0/4", "EST5EDT,M3.2.0,M11.1.0",
          "AEST-10AEDT,M10.1.0,M4.1.0/3", "NZST-12NZDT,M9.5.0,M4.1.0/3", "JST-9"}) {
      QTest::newRow(zone) << QByteArray(zone);
    }
  }
  void a_log_gives_the_true_times() {
    QFETCH(QByteArray, zone);
    std::mt19937 random(1);
    std::vector<TrueJob> jobs;
    // Runs of over an hour, as one that starts and ends within an hour that comes twice cannot be placed.
    for (std::time_t now = utc("2026-03-01"); now < utc("2026-11-10"); now += 1 + static_cast<int>(random() % 1'500)) {
      const std::time_t start = now + static_cast<int>(random() % 5'000);
      jobs.push_back({now, start, start + 3'601 + static_cast<int>(random() % 9'000)});
    }
    const JobLog log = log_in_zone(zone, jobs);
    QCOMPARE(log.workload.jobs.size(), jobs.size());
    for (const Job& job : log.workload.jobs) {
      const TrueJob& real = jobs.at(job.id.number - 1);
      QCOMPARE(job.submit.value, real.submit - jobs.front().submit);
      QCOMPARE(job.recorded.start.value, real.start - jobs.front().submit);
      QCOMPARE(job.runtime.value, real.end - real.start);
    }
    QCOMPARE(notes_of(log).find("daylight-saving") != std::string::npos, zone != "JST-9");
  }

  void one_run_across_the_change_is_enough() {
    const std::time_t change = utc("2027-03-28T01:00");
    const JobLog log =
        log_in_zone(prague, {{change - 900, change - 600, change + 600}, {change - 300, change + 600, change + 700}});
    const Job& waiter = log.workload.jobs.at(1);
    QCOMPARE((waiter.recorded.start - waiter.submit).value, 900);
    VERIFY_CONTAINS(notes_of(log), "changed for daylight-saving time on 2027-03-28.");
  }

  void a_start_before_the_submission_shows_it_too() {
    const std::time_t change = utc("2027-10-31T01:00");
    const Job job = log_in_zone(prague, {{change - 300, change + 600, change + 900}}, false).workload.jobs.at(0);
    QCOMPARE((job.recorded.start - job.submit).value, 900);
    QCOMPARE(job.runtime.value, 300);
  }

  void a_night_that_no_run_shows_is_named() {
    const std::time_t change = utc("2027-03-28T01:00");
    VERIFY_CONTAINS(notes_of(log_in_zone(prague, {{change - 900, change - 600, change + 600}}, false)),
                    "whether the clocks changed for daylight-saving time on 2027-03-28");
    const std::string unix_times =
        fmt::format("JobID|Submit|Start|End|NCPUS\n1|{0}|{0}|{1}|1\n", change - 9'000, change + 9'000);
    QVERIFY(notes_of(log_of(unix_times)).find("clocks") == std::string::npos);
  }

  void elapsed_is_trusted_where_no_rule_fits() {
    const JobLog log =
        log_of("JobID|Submit|Start|End|Elapsed|NCPUS\n1|2027-06-01|2027-06-01|2027-06-01T03:00|02:00:00|1\n");
    QCOMPARE(log.workload.jobs.at(0).runtime.value, 7'200);
    VERIFY_CONTAINS(notes_of(log), "1 job ran an hour more or less");
  }
};

QTEST_GUILESS_MAIN(ClockChangesTest)
#include "clock_changes_test.moc"
