#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "model/base/quantity_text.hpp"
#include "model/base/slurm_time.hpp"
#include "model/base/text.hpp"
#include "tests/support/playing.hpp"
#include "tests/support/tables.hpp"

using namespace twinrack;
using namespace twinrack::test;
namespace fs = std::filesystem;

namespace {

using test::read_table;
using test::Row;

fs::path recordings() { return source_dir() / "tests/data/slurm"; }

std::string in_quotes(const std::string& text) {
  return "'" + QString::fromStdString(text).replace("'", "''").toStdString() + "'";
}

/// `delay` moves every submission, and so changes where in the minute the periodic passes fall for them.
Run play_scenario(const fs::path& folder, int delay = 0) {
  std::string yaml = "platform: " + in_quotes(folder / "slurm.conf") + "\n";
  if (fs::exists(folder / "sacctmgr.txt")) yaml += "accounts: " + in_quotes(folder / "sacctmgr.txt") + "\n";
  yaml += "jobs:\n";
  for (const Row& job : read_table(folder / "jobs.tsv")) {
    yaml += fmt::format("- {{name: {}, at: {}s, user: {}, runs: {}s, exit: {}, sbatch: {}}}\n", job.at("name"),
                        std::stoi(job.at("submit_s")) + delay, job.at("user"), job.at("runtime_s"), job.at("exit_code"),
                        in_quotes(job.at("sbatch_args")));
  }
  if (fs::exists(folder / "events.tsv")) yaml += "events:\n";
  for (const Row& event : read_table(folder / "events.tsv")) {
    yaml += fmt::format("- {{at: {}s, do: {}}}\n", event.at("at_s"), in_quotes(event.at("command")));
  }
  return play(scene_of(yaml));
}

/// By the recordings' name and attempt. -J can rename a job, so names are taken from jobs.tsv, whose order gives the
/// ids.
std::map<std::string, const Attempt*> by_name(const Run& run, const fs::path& folder) {
  std::vector<Row> jobs = read_table(folder / "jobs.tsv");
  std::ranges::stable_sort(jobs, {}, [](const Row& job) { return std::stod(job.at("submit_s")); });
  std::map<std::string, const Attempt*> attempts;
  for (const Attempt& attempt : run.history.attempts) {
    // sacct has no row for an array task that was cancelled before it started.
    if (attempt.id.is_array_task() && attempt.state == JobState::Cancelled && !attempt.started()) continue;
    const std::string task = attempt.id.task < 0 ? "" : fmt::format("_{}", attempt.id.task);
    attempts[fmt::format("{}{}#{}", jobs.at(attempt.id.number - 1).at("name"), task, attempt.number)] = &attempt;
  }
  return attempts;
}

std::string key_of(const Row& row) {
  return row.at("name") + "#" + (row.at("attempt").empty() ? "1" : row.at("attempt"));
}

std::vector<fs::path> files_in(const fs::path& folder, std::string_view prefix = "") {
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with(prefix)) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

/// "cpu=2,mem=4G,node=1,gres/gpu=1" as numbers.
Tres parse_tres(const std::string& text) {
  Tres tres;
  for (const std::string_view part : split(text, ",")) {
    const std::vector<std::string_view> pair = split(part, "=");
    if (pair[0] == "cpu") tres.cpus = *to_number<int>(pair[1]);
    if (pair[0] == "node") tres.nodes = *to_number<int>(pair[1]);
    if (pair[0] == "gres/gpu") tres.gpus = *to_number<int>(pair[1]);
    if (pair[0] == "mem") tres.memory = *parse_memory(pair[1]);
  }
  return tres;
}

std::string to_text(const Tres& tres) {
  return fmt::format("cpu={} mem={} gpu={} node={}", tres.cpus, tres.memory.value, tres.gpus, tres.nodes);
}

double mean_wait(const std::vector<Row>& rows) {
  double total = 0;
  int count = 0;
  for (const Row& row : rows) {
    if (row.at("start_s").empty()) continue;
    total += std::stod(row.at("start_s")) - std::stod(row.at("submit_s"));
    ++count;
  }
  return total / count;
}

double mean_wait(const Run& run) {
  double total = 0;
  int count = 0;
  for (const Attempt& attempt : run.history.attempts) {
    if (!attempt.started()) continue;
    total += (attempt.start - attempt.submit).value;
    ++count;
  }
  return total / count;
}

}  // namespace

#define COMPARE_TEXT(actual, expected, what) \
  QVERIFY2((actual) == (expected), fmt::format("{}: {}, but Slurm had {}", what, actual, expected).c_str())

/// Against what a real Slurm did; see tests/data/slurm/README.md.
class RecordingsTest : public QObject {
  Q_OBJECT

private slots:
  void requests_data() {
    QTest::addColumn<QString>("table");
    QTest::addColumn<int>("index");
    for (const char* table : {"requests/requests.tsv", "requests/scripts.tsv", "requests-unusual/requests.tsv",
                              "requests-unusual/scripts.tsv"}) {
      int index = 0;
      for (const Row& row : read_table(recordings() / table)) {
        QTest::newRow(row.at(row.contains("script") ? "script" : "sbatch_args").c_str()) << table << index++;
      }
    }
  }

  void requests() {
    QFETCH(QString, table);
    QFETCH(int, index);
    const fs::path file = recordings() / table.toStdString();
    const Row row = read_table(file).at(index);
    const Scratch scratch;
    const std::string request =
        row.contains("script")
            ? "script: " + in_quotes(file.parent_path() / "scripts" / row.at("script"))
            : "sbatch: " + in_quotes(row.at("sbatch_args") + " " + scratch.write("job.sh", "#!/bin/sh\n").string());
    const Run run = play(scene_of(fmt::format("platform: {}\njobs: [{{runs: 100s, {}}}]",
                                              in_quotes(file.parent_path() / "slurm.conf"), request)));
    const Attempt& job = run.history.attempts.at(0);

    if (row.at("result") == "rejected") {
      COMPARE_TEXT(to_string(job.state), "REJECTED", "state");
      const std::string failed = "Batch job submission failed: ";
      if (const auto at = row.at("stderr").find(failed); at != std::string::npos) {
        VERIFY_CONTAINS(job.reason.str(), row.at("stderr").substr(at + failed.size()));
      }
    } else if (row.at("state") == "PENDING") {
      COMPARE_TEXT(to_string(job.state), "PENDING", job.reason.str());
      COMPARE_TEXT(job.reason.str(), row.at("reason"), "reason");
    } else {
      QVERIFY2(job.started(), job.reason.str().c_str());
      QEXPECT_FAIL("-p gpu -n 5 --gpus=2 --ntasks-per-gpu=2",
                   "Slurm gives these 4 tasks a fifth CPU, on a node of its own", Abort);
      COMPARE_TEXT(to_text(job.tres), to_text(parse_tres(row.at("TRES"))), "allocation");
      COMPARE_TEXT(nodes_of(run, job), row.at("NodeList"), "nodes");
      COMPARE_TEXT(job.partition.str(), row.at("Partition"), "partition");
      COMPARE_TEXT(format_slurm_duration(job.time_limit), row.at("TimeLimit"), "time limit");
    }
  }

  void small_scenarios_data() {
    QTest::addColumn<QString>("name");
    for (const fs::path& folder : files_in(recordings() / "scenarios")) {
      if (!folder.filename().string().starts_with("random"))
        QTest::newRow(folder.filename().c_str()) << folder.filename().c_str();
    }
  }

  void small_scenarios() {
    QFETCH(QString, name);
    const fs::path folder = recordings() / "scenarios" / name.toStdString();
    const Run run = play_scenario(folder);
    const auto attempts = by_name(run, folder);
    const std::vector<Row> observed = read_table(folder / "observed.tsv");
    QCOMPARE(attempts.size(), observed.size());
    QVERIFY(run.history.refused_commands.empty());

    // Two recordings can differ in the nodes of a job; either will do.
    std::map<std::string, std::set<std::string>> nodes;
    for (const fs::path& file : files_in(folder, "observed")) {
      for (const Row& row : read_table(file)) nodes[key_of(row)].insert(row.at("nodes"));
    }
    double worst = 0;
    for (const Row& row : observed) {
      const std::string key = key_of(row);
      QVERIFY2(attempts.contains(key), key.c_str());
      const Attempt& attempt = *attempts.at(key);
      COMPARE_TEXT(to_string(attempt.state), row.at("state"), key);
      QCOMPARE(attempt.started(), !row.at("start_s").empty());
      if (row.at("state") == "PENDING")
        QVERIFY2(row.at("reasons").ends_with("=" + attempt.reason.str()), attempt.reason.str().c_str());
      if (!attempt.started()) continue;
      const double error = std::abs(attempt.start.value - std::stod(row.at("start_s")));
      worst = std::max(worst, error);
      QVERIFY2(error <= 60,
               fmt::format("{} starts at {}, not {}", key, attempt.start.value, row.at("start_s")).c_str());
      QVERIFY2(std::abs(attempt.end.value - std::stod(row.at("end_s"))) <= 60, key.c_str());
      COMPARE_TEXT(to_text(attempt.tres), to_text(parse_tres(row.at("alloc_tres"))), key);
      QVERIFY2(nodes[key].contains(nodes_of(run, attempt)), (key + " is on " + nodes_of(run, attempt)).c_str());
    }
    qInfo("%zu attempts; the worst start is %.0f s off", observed.size(), worst);
  }

  void random_scenarios_data() {
    QTest::addColumn<double>("tolerance");
    QTest::newRow("random-fifo") << 0.01;
    QTest::newRow("random-backfill") << 0.10;
    QTest::newRow("random-fairshare") << 0.10;
  }

  void random_scenarios() {
    QFETCH(double, tolerance);
    const fs::path folder = recordings() / "scenarios" / QTest::currentDataTag();
    const Run run = play_scenario(folder);
    const auto attempts = by_name(run, folder);
    const std::vector<fs::path> files = files_in(folder, "observed");
    double recorded = 0;
    for (const fs::path& file : files) {
      const std::vector<Row> rows = read_table(file);
      recorded += mean_wait(rows) / static_cast<double>(files.size());
      const auto share = [&](auto agrees) {
        return 100.0 * static_cast<double>(std::ranges::count_if(rows, agrees)) / static_cast<double>(rows.size());
      };
      qInfo("%s: mean wait %.0f s; %.0f%% of starts within 60 s; %.0f%% on the same nodes", file.filename().c_str(),
            mean_wait(rows), share([&](const Row& row) {
              return std::abs(attempts.at(key_of(row))->start.value - std::stod(row.at("start_s"))) <= 60;
            }),
            share([&](const Row& row) { return nodes_of(run, *attempts.at(key_of(row))) == row.at("nodes"); }));
    }
    qInfo("mean wait %.1f s, against %.1f s recorded", mean_wait(run), recorded);
    QVERIFY(std::abs(mean_wait(run) / recorded - 1) <= tolerance);
  }

  /// These two depend so much on the second at which the periodic passes fall that one run says little.
  void sensitive_scenarios_lie_within_the_spread() {
    for (const char* name : {"random-backfill-2", "random-fairshare-2"}) {
      const fs::path folder = recordings() / "scenarios" / name;
      std::vector<double> waits;
      for (int delay = 0; delay < 300; delay += 7) waits.push_back(mean_wait(play_scenario(folder, delay)));
      const std::vector<fs::path> files = files_in(folder, "observed");
      double recorded = 0;
      for (const fs::path& file : files) recorded += mean_wait(read_table(file)) / static_cast<double>(files.size());
      const auto [least, most] = std::ranges::minmax(waits);
      qInfo("%s: mean wait %.0f s, and %.0f to %.0f s with delays, against %.0f s recorded", name, waits.front(), least,
            most, recorded);
      QVERIFY(least < recorded && recorded < most);
    }
  }

  /// Both nodes have its 4 GPUs free, gpu1 with 40 CPUs and gpu2 with 32. A job without GPUs would take the fuller.
  void a_gpu_job_compares_nodes_by_the_tasks_that_fit() {
    const Run run = play_scenario(recordings() / "scenarios/random-backfill-2");
    QCOMPARE(nodes_of(run, attempt_named(run, "j037")), "gpu1");
  }

  /// The log lacks the jobs' constraints, which are in a table beside it.
  void a_run_at_another_site() {
    SKIP_WITHOUT_TEST_DATA();
    const fs::path corpus = test_data() / "corpus";
    std::map<QString, QString> constraints{{"JobID", "Constraints"}};
    for (const QString& line :
         QString::fromStdString(contents(corpus / "sacct/ub-micro-500.requests.csv")).remove('"').split('\n')) {
      constraints[line.section(',', 1, 1)] = line.section(',', 14, 14);
    }
    QString log;
    for (const QString& line :
         QString::fromStdString(contents(corpus / "sacct/ub-micro-500.psv")).split('\n', Qt::SkipEmptyParts)) {
      log += line + '|' + constraints.at(line.section('|', 0, 0)) + '\n';
    }
    const Scratch scratch;
    const Run run = play(load_scene(
        {.platform = corpus / "slurm-conf/ub-micro/slurm.conf",
         .workload = scratch.write("log", log.toStdString()),
         .accounts = {scratch.write(
             "accounts",
             "Cluster - 'micro'\nParent - 'root'\nAccount - 'account0':Fairshare=100\nAccount - "
             "'account1':Fairshare=100\n"
             "Account - 'account2':Fairshare=100\nParent - 'account1'\nUser - 'user1'\nUser - 'user2'\nUser - 'user3'\n"
             "Parent - 'account2'\nUser - 'user4'\nUser - 'user5'\n")}}));
    constexpr double recorded = 12'301.4;
    qInfo("mean wait %.1f s, against %.1f s recorded", mean_wait(run), recorded);
    QCOMPARE(std::ranges::count_if(run.history.attempts, &Attempt::started), 500);
    QVERIFY(std::abs(mean_wait(run) / recorded - 1) <= 0.10);
  }

  /// sprio at 300 s, from the scenarios' probes.txt. The twin samples a priority when a job starts, so age is left out.
  void priority_parts_match_sprio() {
    const Run run = play_scenario(recordings() / "scenarios/priority-factors");
    const auto parts_of = [&](std::string_view name) {
      const auto id = &attempt_named(run, name) - run.history.attempts.data();
      return std::ranges::find(run.history.priorities, id, &PrioritySample::attempt)->parts;
    };
    QCOMPARE(std::lround(parts_of("oldsmall").job_size), 4796);
    QCOMPARE(std::lround(parts_of("big").job_size), 7848);
    QCOMPARE(std::lround(parts_of("urgent").qos), 20000);
    QCOMPARE(std::lround(parts_of("niced").nice), 8000);
  }
};

QTEST_APPLESS_MAIN(RecordingsTest)
#include "recordings_test.moc"
