// Nothing that is typed, or written in a script, crashes the terminal, hangs it or eats memory.
#include <QThread>
#include <csignal>
#include <random>
#include <thread>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/commands/shell/shell.hpp"
#include "tests/support/twinrack_process.hpp"

using namespace twinrack;

namespace {

/// Keeps the worker busy for minutes.
const QStringList long_scene{"shell", "phoebe-week", "--set", "failures={mtbf: 2h, repair: 1min}"};

/// The processes below this one that have not ended.
std::vector<std::string> descendants_of(const std::string& id) {
  std::vector<std::string> all;
  const std::string children = test::contents(fmt::format("/proc/{0}/task/{0}/children", id));
  for (const std::string_view child : split(children, " ")) {
    all.emplace_back(child);
    std::ranges::copy(descendants_of(std::string(child)), std::back_inserter(all));
  }
  return all;
}

}  // namespace

class ShellLimitsTest : public QObject {
  Q_OBJECT

  std::optional<Shell> shell_;

  std::string say(std::string_view line) { return shell_->enter(line).text(); }

private Q_SLOTS:
  void init() { shell_.emplace(Shell::Options{}); }
  void cleanup() { shell_.reset(); }

  void too_much_is_refused_data() {
    QTest::addColumn<QString>("line");
    QTest::addColumn<QString>("answer");
    // $x is 65,536 letters.
    for (const auto& [line, answer] : std::initializer_list<std::pair<const char*, const char*>>{
             {"sbatch --array=1-999999999 hello.sh", "Invalid job array specification"},
             {"sbatch -w 'n[1-999999999]' hello.sh", "Invalid node name specified"},
             {"sbatch -x 'n[1-99999]' hello.sh", "Invalid node name specified"},
             {"sbatch -n 2147483648 hello.sh", "Invalid numeric value"},
             {"sbatch -J $x hello.sh", "other parameter too long"},
             {"sbatch -b now+999999999weeks hello.sh; wait", "would wait for ever"},
             {"sleep 1e18", "invalid time interval"},
             {"echo {1..999999999}", "the range is too long"},
             {"echo {1..9999}{1..9999}", "stops here"},
             {"seq 2000000000", "stops here"},
             {"printf %999999999s a", "stops here"},
             {"for i in {1..40}; do x=$x$x; done", "stops here"},
             {"for i in {1..9999}; do for j in {1..9999}; do true; done; done", "stops here"},
             {"for i in {1..9999}; do scontrol show node; done", "stops here"},
             {"for i in {1..9999}; do scancel 1_[1-99999]; done", "stops here"},
             {"echo 'bash a; bash a' > a; bash a", "too deeply"},
             {"$(printf 'time /bin/time %.0s' {1..9999}) true", "too deeply"},
             {"echo $x > a; cat $(printf 'a %.0s' {1..9999})", "stops here"},
             {"echo $x | sed s/a/$x/g", "stops here"},
             {"echo a | grep -E '((a{999}){999}){999}'", "invalid regular expression"},
             {"echo a | grep -E '(a*)*\\1b'", "invalid regular expression"},
             {"echo a | grep -E $(printf '(%.0s' {1..9999})", "too big"},
             {"squeue -o $(printf '%%999i%.0s' {1..9999})", "at most 1,000 fields"},
             {"sbatch -a 1-99 hello.sh; sacct -P --delimiter=$x -o all", "the table is too long"},
             {"sbatch -a 1-1000 --wrap 'seq 400000'; wait; cat slurm-1_7.out", "may run about 200 commands"},
             {"touch $x", "File name too long"}})
      QTest::newRow(line) << line << answer;
  }

  void too_much_is_refused() {
    QFETCH(const QString, line);
    QFETCH(const QString, answer);
    say("x=a; for i in {1..16}; do x=$x$x; done");
    QVERIFY(say(line.toStdString()).find(answer.toStdString()) != std::string::npos);
    QVERIFY(say("srun -p cpu_int -t 1 echo fine").ends_with("fine\n"));
  }

  void much_is_taken() {
    QCOMPARE(say("for i in {1..300}; do sbatch -Q -H hello.sh; done; squeue -h | wc -l"), "300\n");
    say("cat > a <<END");
    for (int line = 0; line < 20'000; ++line) say("some text");
    say("END");
    QCOMPARE(say("wc -l a"), "20000 a\n");
  }

  void bytes_that_are_not_text_are_survived() {
    using namespace std::string_view_literals;
    QCOMPARE(say("echo a\0b"sv), "ab\n");
    QCOMPARE(say("sbatch -J '\xff\xc3' --wrap 'echo \xfe'; wait; sacct -nXP -o state"),
             "Submitted batch job 1\nCOMPLETED\n");
    const test::Scratch folder;
    const test::Finished finished = test::run_twinrack(folder.path(), {"shell"}, "true\n" + std::string(2 << 20, 'a'));
    QCOMPARE(finished.status, 2);
    VERIFY_CONTAINS(finished.err, "standard input:2: this line is over 1 MB");
  }

  void ctrl_c_ends_the_line_and_not_the_session() {
    shell_.emplace(Shell::Options{{.scene = "phoebe-week", .settings = {long_scene.back().toStdString()}}});
    say("sbatch hello.sh");
    Reply reply;
    {
      const std::jthread keys([&](const std::stop_token& stop) {
        for (; !stop.stop_requested(); QThread::msleep(50)) shell_->break_off();
      });
      reply = shell_->enter("sleep 30000d; echo late");
    }
    QCOMPARE(reply.status, 130);
    QVERIFY(reply.text().find("late") == std::string::npos);
    QCOMPARE(say("sacct -nXP -o jobname"), "hello\n");
  }

  void a_worker_that_dies_is_replaced() {
    say("sbatch hello.sh");
    for (const std::string& id : descendants_of(std::to_string(getpid()))) kill(std::stoi(id), SIGKILL);
    VERIFY_CONTAINS(say("sleep 1"), "has ended");
    say("sleep 1");
    QCOMPARE(say("wait; sacct -nXP -o state"), "COMPLETED\n");
  }

  void a_terminal_that_is_killed_leaves_no_worker() {
    QProcess terminal;
    terminal.start(QString::fromStdString(test::bin_dir() / "twinrack"), long_scene);
    terminal.write("sleep 30000d\n");
    std::vector<std::string> workers;
    // The spare, the worker and some of its checkpoints.
    const auto has_forked = [&] {
      workers = descendants_of(std::to_string(terminal.processId()));
      return workers.size() > 4;
    };
    QTRY_VERIFY_WITH_TIMEOUT(has_forked(), 120'000);
    terminal.kill();
    terminal.waitForFinished();
    const auto is_alive = [](const std::string& id) { return !test::contents("/proc/" + id + "/cmdline").empty(); };
    QTRY_VERIFY_WITH_TIMEOUT(std::ranges::none_of(workers, is_alive), 30'000);
  }

  void any_line_gets_an_answer() {
    const std::vector<std::string_view> pieces = split(
        "sbatch srun salloc squeue sinfo scancel scontrol sacct sprio sshare seff ml ssh exit sleep wait cat ls echo "
        "for in do done if then fi "
        "time sudo sed grep head mpirun kill bash top cp ./omp triad show job update hold -n -N -o -j -c -t --wrap "
        "--pty -S 2 0 -1 99999999999 n1 "
        "% %.i %all x= $x ${ $( ) ` ' \" \\ ; & && | > < <<E E {1..2} * {a} é – s/a/b/ [ ] = --array=1-2 --test-only",
        " ");
    std::mt19937 random(7);
    for (int i = 0; i < 600; ++i) {
      std::string line(pieces[random() % 34]);
      for (auto more = random() % 5; more > 0; --more) line += fmt::format(" {}", pieces[random() % pieces.size()]);
      try {
        shell_->enter(line);
        shell_->completions(line);
        if (shell_->prompt() == "> ") shell_->interrupt(shell_->now());
        if (shell_->is_over()) shell_->reset();
      } catch (const std::exception& error) {
        QFAIL(fmt::format("{}: {}", line, error.what()).c_str());
      }
    }
  }
};

QTEST_GUILESS_MAIN(ShellLimitsTest)
#include "shell_limits_test.moc"
