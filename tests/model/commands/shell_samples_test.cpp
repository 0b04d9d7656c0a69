// The terminal against what a real Slurm printed.
#include <QRegularExpression>

#include <fmt/format.h>

#include "model/commands/shell/shell.hpp"
#include "tests/support/playing.hpp"
#include "tests/support/tables.hpp"

using namespace twinrack;

namespace {

std::filesystem::path recorded(std::string_view name) { return test::source_dir() / "tests/data/slurm" / name; }

/// The recorded session, with each job submitted when the real one started, in seconds after 17:10. The real programs
/// ended a second late, and n1 was still COMPLETING when the second round of jobs was placed.
constexpr std::string_view busy_cluster = R"(
start: 2027-01-02T17:10
shell: {user: root, files: {}, programs: {}}
jobs:
- {id: 1, at: 13s, user: alice, typed: sbatch -J steps -N 2 --ntasks-per-node=2 -t 10 job.sh, text: "#!/bin/sh\nsrun sleep 41; srun -N 1 -n 1 -J post sleep 21"}
- {id: 2, at: 13s, user: bob, typed: sbatch -J fails -c 4 --mem=8G -t 10 job.sh, text: "#!/bin/sh\nsleep 31; exit 3"}
- {id: 3, at: 13s, user: carol, typed: sbatch -J overruns -p small -t 1 job.sh, text: &long "#!/bin/sh\nsleep 9000"}
- {id: 4, at: 13s, user: dave, typed: sbatch -J cancelled -c 8 -t 30 job.sh, text: *long}
- {id: 5, at: 13s, user: dave, typed: sbatch -J never-ran --begin=now+3600 -t 30 job.sh, text: *long}
- {id: 6, at: 13s, user: erin, typed: sbatch -J requeued -c 16 --mem-per-cpu=1G -t 60 job.sh, text: *long}
- {id: 7, at: 13s, user: frank, typed: sbatch -J nodefail -p small -w s3 --no-requeue -t 60 job.sh, text: *long}
- {id: 8, at: 13s, user: bob, typed: sbatch -J done-array -p small -c 2 --array=1-3 -t 5 job.sh, text: "#!/bin/sh\nsleep 46"}
- {id: 9, at: 13s, user: alice, typed: "sbatch -J 'a name, with|pipe' -t 5 --comment='free text' job.sh", text: "#!/bin/sh\nsleep 21"}
- {id: 10, at: 14s, user: erin, typed: sbatch -J gpu-done -p gpu --gpus=2 -c 8 --mem=64G -t 10 job.sh, text: "#!/bin/sh\nsrun sleep 71"}
- {id: 13, at: 111s, user: alice, typed: sbatch -J climate_ensemble_run -N 12 --exclusive -t 1-12:00:00 job.sh, text: "#!/bin/sh\nsrun -N 2 -n 2 sleep 9000"}
- {id: 14, at: 111s, user: carol, typed: sbatch -J assembly -c 32 --mem=400G -t 8:00:00 job.sh, text: *long}
- {id: 15, at: 111s, user: erin, typed: sbatch -J train -p gpu --gres=gpu:a100:8 -c 32 --mem=800G -t 12:00:00 job.sh, text: "#!/bin/sh\nsrun sleep 9000"}
- {id: 16, at: 111s, user: frank, typed: sbatch -J finetune -p gpu --gres=gpu:2 -c 8 -t 2:00:00 job.sh, text: *long}
- {id: 17, at: 111s, user: bob, typed: sbatch -J sweep -p small -c 4 --array=0-19%3 -t 20 job.sh, text: "#!/bin/sh\nsleep 201"}
- {id: 21, at: 290s, user: dave, typed: sbatch -J wide -N 16 --ntasks-per-node=128 -t 4:00:00 --qos=high job.sh, text: *long}
- {id: 22, at: 290s, user: bob, typed: sbatch -J wide2 -N 10 --exclusive -t 2-00:00:00 job.sh, text: *long}
- {id: 23, at: 291s, user: erin, typed: sbatch -J train2 -p gpu --gres=gpu:4 -t 1:00:00 job.sh, text: *long}
- {id: 24, at: 291s, user: alice, typed: sbatch -J analyse -d afterok:13 -t 30 job.sh, text: *long}
- {id: 25, at: 291s, user: bob, typed: sbatch -J orphan -d afterok:2 -t 30 job.sh, text: *long}
- {id: 26, at: 291s, user: carol, typed: sbatch -J held --hold -t 30 job.sh, text: *long}
events:
- {at: 110s, do: scancel 4 5}
- {at: 110s, do: scontrol update NodeName=s3 State=DOWN Reason='power supply'}
- {at: 110s, do: scontrol update NodeName=n1 State=DRAIN Reason=completing}
- {at: 120s, do: scontrol update NodeName=n1 State=RESUME}
- {at: 123s, do: scontrol requeue 6}
- {at: 290s, do: scontrol update NodeName=n20 State=DRAIN Reason='bad DIMM'}
- {at: 290s, do: scontrol create reservation ReservationName=maint StartTime=now+3days Duration=240 Nodes=ALL Users=root Flags=MAINT}
)";

QStringList lines_without(const std::string& text, const QString& unlike) {
  QString kept = QString::fromStdString(text);
  if (!unlike.isEmpty()) kept.replace(QRegularExpression(unlike, QRegularExpression::MultilineOption), "#");
  return kept.split('\n');
}

/// Each line by the values of these columns, under the first of them.
QMap<QString, QString> columns_of(const std::string& table, const QStringList& names) {
  const QStringList lines = QString::fromStdString(table).replace("with|pipe", "").split('\n', Qt::SkipEmptyParts);
  QMap<QString, QString> rows;
  for (const QString& line : lines.mid(1)) {
    QStringList cells;
    for (const QString& name : names) cells << line.split('|').value(lines.front().split('|').indexOf(name));
    rows[cells.front()] = cells.join('|');
  }
  return rows;
}

}  // namespace

class ShellSamplesTest : public QObject {
  Q_OBJECT

  test::Scratch scratch_;
  std::optional<Shell> shell_;

  std::string sample(std::string_view file) const { return test::contents(recorded("samples") / file); }

private Q_SLOTS:
  void initTestCase() {
    shell_.emplace(Shell::Options{{.scene = scratch_.write("busy.yaml", busy_cluster),
                                   .platform = recorded("samples/slurm.conf"),
                                   .accounts = {recorded("samples/sacctmgr.txt")}}});
    shell_->enter("sleep 430");
  }

  void prints_what_slurm_printed_data() {
    QTest::addColumn<QString>("unlike");
    // Byte for byte.
    for (const char* file : {"squeue.txt", "squeue-l.txt", "sinfo.txt", "sinfo-N-l.txt", "sinfo-R.txt", "sacct.txt",
                             "sacct-X-P.txt", "scontrol-show-reservation.txt", "sacctmgr-show-qos-P.txt"})
      QTest::newRow(file) << "";
    // Real Slurm also estimates starts beyond backfill's window.
    QTest::newRow("squeue-start.txt") << R"((2027-01-04T05:11:51| {16}N/A))";
    // Usage differs by the seconds that real jobs took to start and end.
    QTest::newRow("sshare-a-l.txt") << R"((?<=\d\.\d{6}) +\d+ +(\d\.\d+)? +\d\.\d+| +\d+\.\d+(?= {32})|cpu=.*)";
    QTest::newRow("sprio-l.txt") << "";
    // We show the default that applies, where Slurm shows only a partition's own.
    QTest::newRow("scontrol-show-partition.txt") << R"(DefMem\S+)";
    // What belongs to the machine that it was recorded on.
    QTest::newRow("scontrol-show-node.txt")
        << R"((?<=CPULoad=|FreeMem=|BootTime=|StartTime=|BusyTime=)\S+|NodeAddr=.*(?= Version))";
  }

  void prints_what_slurm_printed() {
    QFETCH(QString, unlike);
    const std::vector<test::Row> commands = test::read_table(recorded("samples/commands.tsv"));
    const auto row =
        std::ranges::find(commands, QTest::currentDataTag(), [](const test::Row& one) { return one.at("file"); });
    const std::string ours = shell_->enter(row->at("command")).text();
    const QStringList expected = lines_without(sample(row->at("file")), unlike);
    const QStringList actual = lines_without(ours, unlike);
    for (qsizetype i = 0; i < std::max(expected.size(), actual.size()); ++i)
      QCOMPARE(actual.value(i), expected.value(i));
  }

  void squeue_has_every_field() {
    const std::string ours = shell_->enter("squeue -o %all").text();
    const std::string real = sample("squeue-all-fields.txt");
    QStringList names = lines_without(real, "").front().split('|');
    QCOMPARE(lines_without(ours, "").front(), names.join('|'));
    // Array tasks have no numbers of their own, and so neither that column nor priorities can be told apart by name.
    for (const char* unlike : {"JOBID", "PRIORITY", "END_TIME", "START_TIME", "SUBMIT_TIME", "UID"})
      names.removeAll(unlike);
    names.prepend("JOBID");
    const auto expected = columns_of(real, names);
    const auto actual = columns_of(ours, names);
    QCOMPARE(actual.keys(), expected.keys());
    for (const QString& id : expected.keys()) QCOMPARE(actual[id], expected[id]);
  }

  void sacct_has_every_field() {
    const std::string ours = shell_->enter("sacct -P -a -S 2020-01-01 -o ALL").text();
    const std::string real = sample("sacct-P-ALL.txt");
    QCOMPARE(lines_without(ours, "").front(), lines_without(real, "").front());
    const QStringList names{"JobID",   "Account",  "AllocCPUS", "AllocNodes", "AllocTRES",    "Comment", "ExitCode",
                            "JobName", "NCPUS",    "NNodes",    "NTasks",     "Partition",    "QOS",     "ReqCPUS",
                            "ReqMem",  "ReqNodes", "ReqTRES",   "Timelimit",  "TimelimitRaw", "User",    "WorkDir"};
    const auto expected = columns_of(real, names);
    const auto actual = columns_of(ours, names);
    QCOMPARE(actual.keys(), expected.keys());
    for (const QString& id : expected.keys()) QCOMPARE(actual[id], expected[id]);
  }

  void scontrol_shows_jobs_as_slurm_does() {
    const QString unlike = R"((?<=JobId=|Priority=|Time=|Eval=|Scheduler=|Sid=)\S+|\(\d+\)|slurm-17_\S+)";
    const auto jobs_in = [&](const std::string& text) {
      QStringList jobs = lines_without(text, unlike).join('\n').split("\n\n", Qt::SkipEmptyParts);
      jobs.sort();
      return jobs.join('\n').split('\n');
    };
    const QStringList expected = jobs_in(sample("scontrol-show-job.txt"));
    const QStringList actual = jobs_in(shell_->enter("scontrol show job").text());
    for (qsizetype i = 0; i < std::max(expected.size(), actual.size()); ++i)
      QCOMPARE(actual.value(i), expected.value(i));
  }

  void scontrol_shows_part_of_the_configuration() {
    const QStringList real = lines_without(sample("scontrol-show-config.txt"), "(?<=ClusterName).*");
    for (const QString& line : lines_without(shell_->enter("scontrol show config").text(), "(?<=ClusterName).*"))
      QVERIFY2(real.contains(line), qPrintable(line));
  }

  void our_reader_replays_our_sacct_data() {
    QTest::addColumn<QString>("fields");
    QTest::newRow("all") << "ALL";
    QTest::newRow("few") << "JobID,JobName,User,Partition,Submit,Start,End,State,NCPUS,NNodes,Timelimit";
  }

  void our_reader_replays_our_sacct() {
    QFETCH(QString, fields);
    Shell shell(Shell::Options{});
    shell.enter(
        "sbatch --array=1-3 hello.sh; sbatch -t 1 hello.sh; srun -n 2 sleep 50; sbatch mpi.sh; sbatch --wrap false; "
        "sleep 2d");
    const auto log =
        scratch_.write("own.sacct", shell.enter("sacct -P -a -S 2020-01-01 -o " + fields.toStdString()).text());
    const Run run = test::play(load_scene({.platform = "phoebe", .workload = log}));
    QVERIFY(run.left_out.empty());
    QCOMPARE(run.history.attempts.size(), shell.state().jobs.size());
    for (const Attempt& replayed : run.history.attempts) {
      const JobRecord& job = *shell.state().find(replayed.id);
      QCOMPARE(replayed.state, job.state);
      QCOMPARE(replayed.tres.cpus, job.tres.cpus);
      QCOMPARE(run.calendar.format(replayed.recorded_start), shell.calendar().format(job.start));
      QVERIFY(std::abs((replayed.end - replayed.start - job.elapsed).value) <= 1);
    }
  }

  void sbatch_refuses_in_slurms_words() {
    int compared = 0;
    for (const std::string folder : {"requests", "requests-unusual"}) {
      Shell shell({.scene = {.platform = recorded(folder) / "slurm.conf"}});
      shell.write_file("job.sh", "#!/bin/sh\n");
      std::vector<test::Row> rows = test::read_table(recorded(folder) / "requests.tsv");
      for (test::Row& row : test::read_table(recorded(folder) / "scripts.tsv")) {
        shell.write_file(row["script"], test::contents(recorded(folder) / "scripts" / row["script"]));
        rows.push_back(row);
      }
      for (test::Row& row : rows) {
        if (row["result"] != "rejected") continue;
        const Reply reply =
            shell.enter("sbatch " + (row.contains("script") ? row["script"] : row["sbatch_args"] + " job.sh"));
        QStringList ours = QString::fromStdString(reply.text()).split('\n', Qt::SkipEmptyParts);
        ours.removeIf([](const QString& line) { return line.startsWith("hint:"); });
        const QStringList real = QString::fromStdString(row["stderr"]).split(" | ");
        QCOMPARE(reply.status, 1);
        // In rare cases only the verdict is the same, and not the line that leads up to it.
        if (folder == "requests" && row["sbatch_args"] != "-c 65 --hint=nomultithread") QCOMPARE(ours, real);
        if (row["script"] != "unmatched-quote.sh")
          QVERIFY2(real.back().startsWith(ours.back()), qPrintable(ours.back()));
        ++compared;
      }
    }
    QVERIFY(compared > 80);
  }
};

QTEST_GUILESS_MAIN(ShellSamplesTest)
#include "shell_samples_test.moc"
