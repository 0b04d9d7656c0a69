#include <algorithm>
#include <random>

#include <boost/algorithm/string/replace.hpp>

#include "model/base/calendar.hpp"
#include "model/formats/logs/sacct_dates.hpp"
#include "tests/support/job_logs.hpp"

using namespace twinrack;
using namespace twinrack::test;
using boost::replace_all_copy;

namespace {

constexpr std::string_view columns =
    "JobID,JobName,User,Partition,Submit,Start,End,Elapsed,Timelimit,State,NCPUS,ReqTRES,AllocTRES,NodeList,"
    "Constraints";

std::string header() { return replace_all_copy(std::string(columns), ",", "|") + "\n"; }

std::string rows() {
  return "7|prep "
         "run|alice|cpu|2027-03-01T09:00:10|2027-03-01T09:00:12|2027-03-01T10:00:12|01:00:00|02:00:00|COMPLETED|8|"
         "billing=8,cpu=8,mem=8G,node=2|billing=8,cpu=8,mem=16G,node=2|n[1,3]|\n"
         "7.0|srun|||2027-03-01T09:00:12|2027-03-01T09:00:12|2027-03-01T10:00:12|01:00:00||COMPLETED|8||cpu=8|n[1,3]|\n"
         "8_[1,4]|wide|bob|cpu|2027-03-02T12:00:00|None|2027-03-02T12:05:00|00:00:00|00:30:00|CANCELLED by 12|2|"
         "cpu=2,mem=4G,node=1||None assigned|fast\n"
         "9|fit|bob|gpu|2027-03-13T21:30:00|2027-03-13T22:30:00|2027-03-15T00:30:00|1-02:00:00|2-00:00:00|FAILED|16|"
         "cpu=16,gres/gpu=2,node=2|cpu=16,gres/gpu=2,mem=62.50G,node=2|a1,b1|a100\n";
}

/// Writes the same table again, cell by cell.
template <class Rewrite>
std::string rewritten(const std::string& table, std::string_view delimiter, Rewrite rewrite) {
  std::string text;
  for (const QString& line : QString::fromStdString(table).split('\n', Qt::SkipEmptyParts)) {
    std::vector<std::string> cells;
    for (const QString& cell : line.split('|')) cells.push_back(rewrite(cell.toStdString()));
    text += fmt::format("{}\n", fmt::join(cells, delimiter));
  }
  return text;
}

std::string with_dates_as(const char* pattern, const std::string& table = header() + rows()) {
  return rewritten(table, "|", [&](const std::string& cell) {
    const auto moment = parse_iso_date(cell);
    return !moment ? cell : *pattern == '\0' ? std::to_string(*moment) : Calendar{*moment}.format({}, pattern);
  });
}

std::string fixed_width(const std::string& table, std::size_t width) {
  const std::string text = rewritten(table, " ", [&](const std::string& cell) {
    return fmt::format("{:>{}}", cell.size() > width ? cell.substr(0, width - 1) + "+" : cell, width);
  });
  const std::string ruler =
      rewritten(table.substr(0, table.find('\n')), " ", [&](auto) { return std::string(width, '-'); });
  return std::string(text).insert(text.find('\n') + 1, ruler);
}

std::string digest(const JobLog& log) {
  std::string text = fmt::format("{} records, {} steps, {} left out\n", log.records, log.steps, left_out_of(log));
  for (const Job& job : log.workload.jobs) {
    const ResourceRequest& asked = job.resources;
    text += fmt::format("{} '{}' {} {} {} +{} +{} <{} {} n{} N{} m{} g{} '{}' '{}'\n", to_string(job.id),
                        job.name.str(), job.user.str(), job.partition.str(), log.workload.calendar.format(job.submit),
                        (job.recorded.start - job.submit).value, job.runtime.value, job.time_limit.value,
                        to_string(job.outcome), asked.tasks, asked.min_nodes, asked.memory.value, asked.gpus_per_node,
                        job.recorded.nodes.str(), asked.constraint.str());
  }
  return text;
}

std::string expected() {
  return "3 records, 1 steps, 0 left out\n"
         "7 'prep run' alice cpu 2027-03-01T09:00:10 +2 +3600 <7200 COMPLETED n8 N2 m8192 g0 'n[1,3]' ''\n"
         "8_1 'wide' bob cpu 2027-03-02T12:00:00 +inf +0 <1800 CANCELLED n2 N1 m2048 g0 '' 'fast'\n"
         "8_4 'wide' bob cpu 2027-03-02T12:00:00 +inf +0 <1800 CANCELLED n2 N1 m2048 g0 '' 'fast'\n"
         "9 'fit' bob gpu 2027-03-13T21:30:00 +3600 +93600 <172800 FAILED n16 N2 m32000 g1 'a1,b1' 'a100'\n";
}

}  // namespace

#define COMPARE_TEXT(actual, wanted) QCOMPARE(QString::fromStdString(actual), QString::fromStdString(wanted))

class SacctLayoutTest : public QObject {
  Q_OBJECT

private slots:
  void every_layout_gives_the_same_jobs_data() {
    QTest::addColumn<QByteArray>("text");
    QTest::addColumn<bool>("has_header");
    const auto add = [](const std::string& name, const std::string& text, bool has_header = true) {
      QTest::newRow(name.c_str()) << QByteArray::fromStdString(text) << has_header;
    };
    const std::string table = header() + rows();
    const auto quote_all = [](const std::string& cell) { return '"' + cell + '"'; };
    const auto quote_commas = [&](const std::string& cell) {
      return cell.find(',') < cell.size() ? quote_all(cell) : cell;
    };
    for (const std::string delimiter : {"|", ";", "\t", ",", "|#", "^", " | "}) {
      add("delimiter " + delimiter, replace_all_copy(table, "|", delimiter));
      add("no header, delimiter " + delimiter, replace_all_copy(rows(), "|", delimiter), false);
    }
    add("-p", replace_all_copy(table, "\n", "|\n"));
    add("-p -n", replace_all_copy(rows(), "\n", "|\n"), false);
    add("fixed width", fixed_width(table, 40));
    add("csv", rewritten(table, ",", quote_commas));
    add("all quoted", rewritten(table, ";", quote_all));
    add("last empty cells dropped", replace_all_copy(rewritten(table, ",", quote_commas), ",\n", "\n"));
    add("title and empty rows", "Jobs by user, account, partition\n\n" + replace_all_copy(table, "\n", "\n|||\n\n"));
    add("padded by a spreadsheet", replace_all_copy(table, "\n", ",,,\n"));
    add("other names", replace_all_copy(replace_all_copy(table, "JobID", "Job ID"), "NCPUS", "alloccpus"));
    add("step taken for a number", replace_all_copy(table, "7.0|", "7|"));
    for (const char* pattern : {"", "%F %T", "%Y/%m/%d %T", "%d/%m/%Y %T", "%m/%d/%y %I:%M:%S %p", "%d.%m.%Y %T",
                                "%d-%b-%Y %T", "%a %b %d %T %Y", "%FT%T.000Z", "%FT%T+00:00"}) {
      add(std::string("dates ") + pattern, with_dates_as(pattern));
    }
  }
  void every_layout_gives_the_same_jobs() {
    QFETCH(QByteArray, text);
    QFETCH(bool, has_header);
    COMPARE_TEXT(digest(log_of(text.toStdString(), has_header ? "" : columns)), expected());
  }

  void values_may_hold_the_delimiter() {
    for (const auto& [plain, odd] : {std::pair{"prep run", "a|b||c"},
                                     {"prep run", "two\nlines"},
                                     {"prep run", "\"a\" b"},
                                     {"prep run", "12|3\n\n|x"},
                                     {"a100", "[a100|v100]"}}) {
      COMPARE_TEXT(digest(log_of(replace_all_copy(header() + rows(), plain, odd))),
                   replace_all_copy(expected(), plain, odd));
    }
    const std::string csv = "JobID,Submit,Elapsed,NCPUS,JobName\n1,2027-03-01,00:01:00,1,\"a, \"\"b\"\"\nc\"\n";
    COMPARE_TEXT(log_of(csv).workload.jobs.at(0).name.str(), "a, \"b\"\nc");
  }

  void names_seen_before_settle_where_extra_cells_belong() {
    const JobLog log = log_of(
        "JobID|Submit|Elapsed|NCPUS|JobName|Partition|Constraints\n1|2027-03-01|00:01:00|1|a|cpu|\n"
        "2|2027-03-01|00:01:00|1|a|b|cpu|x|y\n");
    const Job& job = log.workload.jobs.at(1);
    COMPARE_TEXT(job.name.str() + " " + job.partition.str() + " " + job.resources.constraint.str(), "a|b cpu x|y");
  }

  void day_and_month_are_never_guessed() {
    const std::string start = "JobID|Submit|Start|End|Elapsed|NCPUS\n1|01/03/2027 09:00|01/03/2027 09:00|";
    const JobLog overnight = log_of(start + "02/03/2027 09:00|1-00:00:00|1\n");
    COMPARE_TEXT(overnight.workload.calendar.format({}, "%F"), "2027-03-01");
    VERIFY_CONTAINS(error_of([&] { log_of(start + "02/03/2027 09:00||1\n"); }),
                    "log:2: '01/03/2027 09:00' could have the month or the day first");
    VERIFY_CONTAINS(notes_of(log_of(start + "01/03/2027 10:00||1\n")), "the month is assumed");
    QCOMPARE(sacct::parse_date("46447,375").day_first, parse_iso_date("2027-03-01T09:00"));
    QCOMPARE(sacct::parse_date("2027-03-01T10:00:00+01:00").day_first, parse_iso_date("2027-03-01T09:00"));
    QVERIFY(!sacct::parse_date("1 Mar 09:00").readable());
  }

  void fixed_width_cuts_values_off() {
    const std::string table =
        "JobID|JobName|Partition|Submit|Elapsed|Timelimit|State|NCPUS|AllocTRES\n"
        "12345678_1|a|cpu|1800000000|00:01:00|10-12:30:00|OUT_OF_MEMORY|4|cpu=4,mem=1G\n"
        "12345678_1.batch|batch||1800000000|00:01:00||FAILED|4|cpu=4,mem=1G\n";
    const JobLog log = log_of(fixed_width(table, 10));
    COMPARE_TEXT(digest(log),
                 "1 records, 1 steps, 0 left out\n"
                 "12345678_1 'a'  cpu 2027-01-15T08:00:00 +inf +60 <909000 OUT_OF_MEMORY n4 N0 m0 g0 '' ''\n");
    VERIFY_CONTAINS(notes_of(log), "AllocTRES is ignored");
    VERIFY_CONTAINS(log_of(fixed_width(replace_all_copy(table, "|cpu|", "|general-compute|"), 10)).cannot_replay,
                    "Partition");
  }

  void bad_rows_are_counted_and_named() {
    const std::string table = header() + rows();
    for (const auto& [good, bad] : {std::pair{"|COMPLETED|8|b", "|COMPLETED|many|b"},
                                    {"|COMPLETED|8|b", "|DONE|8|b"},
                                    {"|COMPLETED|8|b", "|COMPLETED|-8|b"},
                                    {"|COMPLETED|8|b", "|COMPLETED|1e30|b"},
                                    {"2027-03-01T09:00:10", "yesterday"},
                                    {"02:00:00|COMPLETED|8|", ""},
                                    {"7|prep", "x7|prep"},
                                    {"mem=16G", "mem=nan"}}) {
      const JobLog log = log_of(replace_all_copy(table, good, bad));
      QCOMPARE(log.records, 3);
      QCOMPARE(log.workload.jobs.size(), 3U);
      COMPARE_TEXT(log.workload.left_out.at(0).first_place, "log:2");
      VERIFY_CONTAINS(notes_of(log), "log:2: row left out");
    }
    VERIFY_CONTAINS(digest(log_of(header() + "6|cut short\n" + rows())),
                    "4 records, 1 steps, 1 left out\n7 'prep run'");
    const JobLog with_total = log_of(table + "Total: 3 jobs\n");
    COMPARE_TEXT(digest(with_total), expected());
    VERIFY_CONTAINS(notes_of(with_total), "log:6: line skipped");
    VERIFY_CONTAINS(notes_of(log_of(table.substr(0, table.size() - 30))),
                    "log:5: row left out: the last line is cut short");
  }

  void what_is_missing_is_named() {
    VERIFY_CONTAINS(error_of([] { log_of(rows()); }), "name its 15 columns in order with --columns");
    VERIFY_CONTAINS(error_of([] { log_of(rows(), "JobID,JobName,Submit"); }), "names 3 columns, but the rows have 15");
    const JobLog log = log_of("JobID|State|NCPUS\n1|COMPLETED|2\n");
    QCOMPARE(log.records, 1);
    QCOMPARE(left_out_of(log), 1);
    VERIFY_CONTAINS(log.cannot_replay, "lacks the columns Submit, Elapsed (or Start and End).");
    VERIFY_CONTAINS(log_of(header()).cannot_replay, "no jobs");
    VERIFY_CONTAINS(error_of([] { log_of("Cluster|Account|User|Partition|QOS\ntwin|cs|alice||normal\n"); }), "neither");

    const std::string format = log.cannot_replay.substr(log.cannot_replay.find("--format=") + 9);
    const JobLog recommended = log_of(replace_all_copy(format.substr(0, format.find(' ')), ",", "|") + "\n" +
                                      "1|a|b|c|d|2027-03-01|2027-03-01|2027-03-01|2027-03-02|1-00:00:00|2-00:00:00|"
                                      "COMPLETED|None|1|1|1G|cpu=1|cpu=1|n1||x\n");
    COMPARE_TEXT(recommended.cannot_replay + notes_of(recommended), "");
  }

  void reads_newer_json() {
    const std::string json = R"(sacct: warning: something
      )"
                             "\n"
                             R"({"jobs": [
      {"job_id": 12, "array": {"job_id": 10, "task_id": {"number": 0, "set": true, "infinite": false}, "task": ""},
       "name": "a", "user": "alice", "state": {"current": ["COMPLETED"]}, "allocation_nodes": 1, "nodes": "n1",
       "steps": [{"name": "batch", "time": {"elapsed": 1}}],
       "time": {"submission": 1800000000, "start": 1800000005, "end": 1800000065, "elapsed": 60,
                "limit": {"set": false, "infinite": true, "number": 0}},
       "tres": {"allocated": [{"type": "cpu", "name": "", "count": 4}, {"count": 2, "name": "gpu", "type": "gres"}]}},
      {"job_id": 10, "array": {"job_id": 10, "task_id": {"set": false, "number": 0}, "task": "0x0A"},
       "state": {"current": ["CANCELLED"]}, "time": {"submission": 1800000000, "end": 1800000009, "limit": 4294967294}},
      {"job_id": 21, "het": {"job_id": 20, "job_offset": 1}, "required": {"CPUs": 2},
       "time": {"submission": 1800000001, "start": 1800000001, "elapsed": 5, "limit": 1}},
      {"job_id": 22}]})";
    const JobLog log = log_of(json);
    COMPARE_TEXT(digest(log),
                 "4 records, 1 steps, 1 left out\n"
                 "10_0 'a' alice  2027-01-15T08:00:00 +5 +60 <inf COMPLETED n4 N1 m0 g2 'n1' ''\n"
                 "10_1 ''   2027-01-15T08:00:00 +inf +0 <0 CANCELLED n1 N0 m0 g0 '' ''\n"
                 "10_3 ''   2027-01-15T08:00:00 +inf +0 <0 CANCELLED n1 N0 m0 g0 '' ''\n"
                 "20+1 ''   2027-01-15T08:00:01 +0 +5 <60 COMPLETED n2 N0 m0 g0 '' ''\n");
    VERIFY_CONTAINS(notes_of(log), "log:14: row left out: bad Submit");
    VERIFY_CONTAINS(error_of([&] { log_of(json.substr(0, json.size() - 5)); }), "log:14: the JSON is damaged");
    VERIFY_CONTAINS(error_of([] { log_of(R"({"meta": 1, "jobs": )" + std::string(100'000, '[')); }), "too deeply");
  }

  void damage_never_loses_a_job() {
    std::mt19937 random(1);
    const std::string table = replace_all_copy(header() + rows(), "8_[1,4]", "8");
    const std::array tables{table, replace_all_copy(table, "|", ","), fixed_width(table, 20)};
    constexpr std::string_view characters = "|,\"\n 09-:+.]_Ke";
    int read = 0;
    for (int round = 0; round < 6'000; ++round) {
      std::string text = tables[round % tables.size()];
      for (int i = 0; i < 4; ++i) {
        text.replace(random() % text.size(), random() % 3, random() % 3, characters[random() % characters.size()]);
      }
      JobLog log;
      if (error_of([&] { log = log_of(text); }) != "no error") continue;
      ++read;
      QVERIFY2(log.records == std::ssize(log.workload.jobs) + left_out_of(log), text.c_str());
      QVERIFY(std::ranges::is_sorted(log.workload.jobs, {}, &Job::submit));
      for (const Job& job : log.workload.jobs) {
        QVERIFY2(job.submit >= Seconds{} && job.begin >= job.submit && job.begin < never && job.runtime >= Seconds{} &&
                     job.runtime < never && job.resources.tasks > 0,
                 text.c_str());
      }
    }
    QVERIFY(read > 3'000);
  }
};

QTEST_GUILESS_MAIN(SacctLayoutTest)
#include "sacct_layout_test.moc"
