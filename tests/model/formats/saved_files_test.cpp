#include <QStringEncoder>
#include <algorithm>
#include <cstdlib>

#include <boost/algorithm/string.hpp>

#include "model/formats/input_kind.hpp"
#include "model/formats/sacctmgr.hpp"
#include "model/formats/scene_file.hpp"
#include "tests/support/job_logs.hpp"
#include "tests/support/platforms.hpp"

using namespace twinrack;
using namespace twinrack::test;
using boost::replace_all_copy;

namespace {

std::string gzipped(const Scratch& scratch, std::string_view text) {
  const auto path = scratch.write("packed", text);
  return std::system(fmt::format("gzip -1f '{}'", path.string()).c_str()) == 0 ? contents(path.string() + ".gz") : "";
}

std::string encoded(const std::string& text, QStringConverter::Encoding encoding) {
  QStringEncoder encode(encoding, QStringConverter::Flag::WriteBom);
  return QByteArray(encode(QString::fromStdString(text))).toStdString();
}

std::string jobs_of(const JobLog& log) {
  std::string text = fmt::format("{} records, {} steps, {} left out\n", log.records, log.steps, left_out_of(log));
  for (const Job& job : log.workload.jobs) {
    text += fmt::format("{} {} {} {} {} {} {} {}\n", to_string(job.id), job.name.str(), job.submit.value,
                        job.runtime.value, job.resources.tasks, job.resources.memory.value, job.resources.gpus_per_node,
                        to_string(job.outcome));
  }
  return text;
}

constexpr const char* small_log =
    "JobID|Account|Partition|Submit|Elapsed|State|NNodes|ReqMem|ReqGRES|NCPUS\n"
    "1|cs|gpu|2027-03-01T09:00:00|00:10:00|COMPLETED|1|4Gn|gpu:2|16\n"
    "2|cs|gpu|2027-03-02T21:00:00|00:20:00|CANCELLED by 5|1|500Mc||128\n";
constexpr const char* small_swf =
    "; MaxProcs: 64\n"
    "1 0 5 100 8 90.5 -1 8 200 -1 1 1 1 1 1 1 -1 -1\n"
    "2 10 0 50 16 -1 -1 16 60 -1 0 2 1 -1 1 1 -1 -1\n";
constexpr const char* small_conf =
    "NodeName=n[1-2] CPUs=128 RealMemory=64000 Gres=gpu:2\nPartitionName=gpu Nodes=ALL MaxTime=600\n";

}  // namespace

/// Files as people, Windows and spreadsheets save them.
class SavedFilesTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

private slots:
  void text_is_the_same_however_saved() {
    // Long enough for characters and line ends to lie across the parts that are read.
    std::string text;
    for (int i = 0; i < 70'000; ++i) text += i % 3 == 0 ? "\n😀b\n" : "é€😀b\n";
    const std::string windows = replace_all_copy(text, "b\n", "b\r\n");
    text += "c";
    for (const std::string& bytes :
         {text, "\xEF\xBB\xBF" + windows + "\xEF\xBB\xBF" + "c", replace_all_copy(text, "\n", "\r"),
          gzipped(scratch_, text), encoded(text, QStringConverter::Utf16LE),
          encoded("\uFEFF" + windows + "c", QStringConverter::Utf16BE)}) {
      QVERIFY(read_text_file(scratch_.write("file", bytes)).text == text);
    }
    QCOMPARE(read_text_file(scratch_.write("file", "caf\xE9")).text, "café");
    QCOMPARE(read_text_file(scratch_.write("file", "")).text, "");
  }

  void what_is_not_whole_text_is_refused() {
    const auto error_for = [&](std::string_view bytes) {
      return error_of([&] { read_text_file(scratch_.write("file", bytes)); });
    };
    std::string packed = gzipped(scratch_, "some text that is long enough to cut");
    VERIFY_CONTAINS(error_for(packed.substr(0, packed.size() - 9)), "cut short");
    packed[packed.size() - 6] ^= 1;
    VERIFY_CONTAINS(error_for(packed), "damaged");
    VERIFY_CONTAINS(error_for(std::string("PK\3\4\0\0", 6)), "not a text file");
    VERIFY_CONTAINS(error_of([&] { read_text_file(scratch_.path("absent")); }), "absent: cannot be opened");
    VERIFY_CONTAINS(error_of([&] { read_text_file(scratch_.path()); }), "cannot be read");
  }

  void a_long_log_is_read_part_by_part() {
    const std::string padding(300, 'x');
    std::string table = "JobID|JobName|Submit|Elapsed|NCPUS|Comment\n";
    std::string swf;
    std::string json = R"({"meta": {}, "jobs": [)";
    constexpr int count = 8'000;
    for (int id = 1; id <= count; ++id) {
      // The day comes first, which only the last rows show.
      table += fmt::format("{0}|two\nlines|{1}/06/2027 09:00|00:01:00|1|{2}\n{0}.0|||||\n", id, 1 + id / 600, padding);
      swf += fmt::format("{0} {0} 0 5 1 -1 -1 1 9 -1 1 1 1 1 1 1 -1 -1 {1}\n", id, padding);
      json += fmt::format(
          R"({{"job_id": {0}, "name": "{1}", "required": {{"CPUs": 1}}, "time": {{"submission": 1800000000, "start": 1800000000, "elapsed": {0}}}}}{2})",
          id, padding, id < count ? "," : "]}");
    }
    for (const std::string& text : {table, swf, json}) {
      const TextFile file = read_input(scratch_.write("log", text));
      QVERIFY(file.text.size() < text.size() / 2);
      const JobLog log = read_job_log(file);
      QCOMPARE(log.workload.jobs.size(), count);
      QVERIFY(jobs_of(log) == jobs_of(log_of(text)));
    }
    VERIFY_CONTAINS(notes_of(read_job_log(read_input(scratch_.write("log", table + "9|a|14/06")))),
                    "log:24002: row left out: the last line is cut short");
    const std::string conf = small_conf + std::string(2 << 20, '\n');
    QCOMPARE(read_input(scratch_.write("slurm.conf", conf)).text.size(), conf.size());
  }

  void a_log_cut_anywhere_in_its_last_line_is_whole_or_says_so() {
    for (const std::string_view whole : {small_log, small_swf}) {
      const std::string expected = jobs_of(log_of(std::string(whole)));
      for (std::size_t size = whole.rfind('\n', whole.size() - 2) + 2; size < whole.size(); ++size) {
        const JobLog log = log_of(std::string(whole.substr(0, size)));
        if (jobs_of(log) != expected) VERIFY_CONTAINS(notes_of(log), "cut short");
      }
    }
    const JobLog fixed = log_of(
        "JobID     Submit Elapsed NCPUS User\n----- ---------- ------- ----- ----\n"
        "    1 2027-03-01   10:00     4  ann\n    2 2027-03-01   10:00    1");
    VERIFY_CONTAINS(notes_of(fixed), "log:4: row left out: the last line is cut short");
  }

  void a_number_that_ends_any_other_file_may_be_cut_short() {
    const std::string conf = replace_all_copy(std::string(small_conf), "600\n", "60");
    VERIFY_CONTAINS(Platform({"slurm.conf", conf}).notes, "slurm.conf:2: the last line has no line end");
    scratch_.write("included.conf", conf);
    VERIFY_CONTAINS(Platform({scratch_.path("main.conf"), "Include included.conf\n"}).notes,
                    "included.conf:2: the last line");
    VERIFY_CONTAINS(load_scene({.scene = scratch_.write("scene.yaml", "seed: 12")}).notes.at(0), "may be cut short");
    Accounting accounting;
    std::vector<std::string> notes;
    read_sacctmgr({"dump", "Account - 'cs':Fairshare=5"}, accounting, notes);
    VERIFY_CONTAINS(notes.at(0), "may be cut short");
    VERIFY_CONTAINS(fault_in({"p.yaml", "nodes:\n  n: {count: 2"}), "p.yaml:2: this is not valid YAML");
    VERIFY_CONTAINS(fault_in({"p.yaml", "nodes:\n  n: {count: 2"}), "may be cut short");
  }

  void a_log_may_be_in_any_letter_case() {
    const std::string clean = small_log;
    for (const std::string& text : {boost::to_upper_copy(clean), boost::to_lower_copy(clean)})
      QCOMPARE(jobs_of(log_of(text)), jobs_of(log_of(clean)));
    const Scene scene = load_scene({.platform = scratch_.write("slurm.conf", small_conf),
                                    .workload = scratch_.write("log", boost::to_upper_copy(clean)),
                                    .accounts = {scratch_.write("dump", "Account - 'cs'\n")}});
    QCOMPARE(scene.workload.jobs.at(0).partition.str() + scene.workload.jobs.at(0).account.str(), "gpucs");
    const Scene mixed = load_scene({.platform = scratch_.path("slurm.conf"),
                                    .workload = scratch_.write("log", replace_all_copy(clean, "1|cs", "1|CS"))});
    QCOMPARE(mixed.workload.jobs.at(0).account.str(), "cs");
    VERIFY_CONTAINS(error_of([] { log_of(R"({"JOBS": [], "META": {}})"); }), "is JSON, but lacks");
  }

  void a_second_header_is_a_second_dump_or_is_refused() {
    const std::string clean = small_log;
    QCOMPARE(log_of(clean + boost::to_lower_copy(clean)).workload.jobs.size(), 2U);
    VERIFY_CONTAINS(error_of([&] { log_of(clean + replace_all_copy(clean, "NNodes", "ReqCPUS")); }),
                    "log:4: a second header");
  }

  void dates_are_not_misread() {
    const std::string clean = small_log;
    const std::string dotted =
        replace_all_copy(replace_all_copy(clean, "T09:00:00", " 9:00:00 a.m."), "T21:00:00", " 9:00:00\u202Fp.m.");
    QCOMPARE(jobs_of(log_of(dotted)), jobs_of(log_of(clean)));
    VERIFY_CONTAINS(error_of([&] { log_of(replace_all_copy(clean, "2027-", "27-")); }), "a year of two digits");
  }

  void swf_may_come_from_a_spreadsheet() {
    const std::string clean = small_swf;
    const std::string rows = clean.substr(clean.find('\n') + 1);
    const std::string quoted = '"' + replace_all_copy(replace_all_copy(rows, " ", "\";\""), "\n2", "\"\n\"2");
    for (const std::string& text :
         {"\"; MaxProcs: 64\";;;\n;;;\n" + replace_all_copy(rows, " ", ";"),
          "; MaxProcs: 64,,\n,,,\n" + replace_all_copy(rows, " ", ","), "; MaxProcs: 64\n" + quoted,
          "Jobs of March 2027\n\n" + clean, "job submit wait run\n" + clean + "Total: 2 jobs\n"}) {
      const JobLog log = log_of(text);
      QCOMPARE(jobs_of(log), jobs_of(log_of(clean)));
      QCOMPARE(log.machine.value().nodes, 64);
    }
    QCOMPARE(jobs_of(log_of(replace_all_copy(rows, " ", ";"))), jobs_of(log_of(clean)));
  }

  void what_looks_right_and_is_not_is_named() {
    const std::string conf = small_conf;
    VERIFY_CONTAINS(fault_in({"slurm.conf", replace_all_copy(conf, "gpu:2", "gpu:2;")}), "a list with commas");
    VERIFY_CONTAINS(fault_in({"slurm.conf", replace_all_copy(conf, " MaxTime", "\u00A0MaxTime")}), "no-break space");
    VERIFY_CONTAINS(fault_in({"p.yaml", "name:\u00A0a\nnodes: {}\n"}), "no-break space");
    VERIFY_CONTAINS(fault_in({"p.yaml", "nodes:\n\tn:\n\t\tcount: 2\n\t\tcores: 2\n"}), "with a tab");
    scratch_.write("site/topology.conf", "SwichName=s Nodes=n[1-2]\n");
    VERIFY_CONTAINS(Platform({scratch_.path("site/slurm.conf"), conf}).notes, "did you mean 'SwitchName'");
    VERIFY_CONTAINS(fault_in({"slurm.conf", conf}, {"network.overheads={1B: 1us, 1e0B: 2us}"}), "given twice");
    VERIFY_CONTAINS(fault_in({"slurm.conf", conf}, {"network.overheads={1B: 2min}"}), "at most a minute");
  }
};

QTEST_GUILESS_MAIN(SavedFilesTest)
#include "saved_files_test.moc"
