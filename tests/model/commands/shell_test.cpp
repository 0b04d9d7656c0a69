#include "model/commands/shell/shell.hpp"

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/formats/open_run.hpp"
#include "model/formats/scene_output.hpp"
#include "tests/support/twinrack_process.hpp"

using namespace twinrack;

namespace {

/// Two nodes of eight cores without SMT, and programs whose times follow from Amdahl's law alone.
constexpr std::string_view classroom = R"(
platform:
  name: room
  login: {cores: 2}
  nodes: {n: {count: 2, cores: 8, memory: 8GB}}
  partitions: {main: {nodes: n, default: yes, max_time: 10:00:00}}
  storage: {home_quota: 10GB}
  slurm: {SelectTypeParameters: CR_Core_Memory, DefMemPerCPU: 1GB}
shell:
  user: ann
  modules: {mpi/1.9: {}, mpi/1.10: {loads: gcc}, gcc/12: {}}
  programs:
    serial: {work: {cpu: 800s}, prints: done on $HOSTNAME}
    omp: {parallel: openmp, work: {cpu: 800s, serial: 0.25}, prints: $THREADS threads}
    pool --workers 12: {work: {cpu: 1200s, threads: 12}}
    ranks: {parallel: mpi, needs: mpi, work: {cpu: 1600s}, prints: $RANKS ranks}
    hog: {work: {cpu: 100s, memory: 4GB}}
    cuda: {work: {gpu: 10s}}
    dump: {work: {home: 6GB}}
jobs:
  - {name: theirs, user: bob, at: 20h, sbatch: -N 2 --exclusive -t 60, runs: 30min}
)";

}  // namespace

class ShellTest : public QObject {
  Q_OBJECT

  test::Scratch scratch_;
  std::optional<Shell> shell_;

  std::string say(std::string_view line) { return shell_->enter(line).text(); }
  const JobRecord& last() const { return shell_->state().jobs.back(); }
  const JobRecord& batch(std::string_view options, std::string_view body) {
    say(fmt::format("sbatch -o out {} --wrap '{}'; wait", options, body));
    return last();
  }
  std::string output() const { return shell_->files().at("out").text; }

  /// Plays the shell's scene from the start in one go, as `twinrack run` and the window do.
  void verify_that_a_run_agrees(const Shell& shell) {
    const test::Scratch folder;
    save_scene(shell.scene(), folder.path("saved.yaml"));
    const test::Finished finished = test::run_twinrack(folder.path(), {"run", "saved.yaml", "--out", "run"});
    QVERIFY2(finished.status == 0, finished.err.c_str());
    std::map<std::pair<JobId, int>, Attempt> attempts;
    const Run run = open_run(folder.path("run"));
    for (const Attempt& attempt : run.history.attempts) attempts[{attempt.id, attempt.number}] = attempt;
    for (const JobRecord& job : shell.state().jobs) {
      const Attempt& attempt = attempts.at({job.id, job.number});
      if (job.started()) QVERIFY2(std::abs((job.start - attempt.start).value) < 1e-3, to_string(job.id).c_str());
      if (job.is_over()) QCOMPARE(job.state, attempt.state);
      if (job.end != never) QVERIFY2(std::abs((job.end - attempt.end).value) < 1e-3, to_string(job.id).c_str());
    }
  }

private Q_SLOTS:
  void init() { shell_.emplace(Shell::Options{{.scene = scratch_.write("room.yaml", classroom)}}); }

  void runtimes_follow_from_how_a_program_is_started_data() {
    QTest::addColumn<QString>("options");
    QTest::addColumn<QString>("body");
    QTest::addColumn<double>("seconds");
    QTest::addColumn<double>("cpu_seconds");
    QTest::addColumn<QString>("printed");
    QTest::newRow("one thread on eight CPUs") << "-c 8"
                                              << "./serial" << 800.0 << 800.0 << "done on n1\n";
    QTest::newRow("twelve workers on one") << "-c 1"
                                           << "./pool --workers 12" << 1200.0 << 1200.0 << "";
    QTest::newRow("OpenMP takes its CPUs") << "-c 4"
                                           << "./omp" << 350.0 << 800.0 << "4 threads\n";
    QTest::newRow("OMP_NUM_THREADS") << "-c 4"
                                     << "export OMP_NUM_THREADS=2; ./omp" << 500.0 << 800.0 << "2 threads\n";
    QTest::newRow("not exported") << "-c 4"
                                  << "OMP_NUM_THREADS=2; ./omp" << 350.0 << 800.0 << "4 threads\n";
    QTest::newRow("OpenMP stays on a node") << "-N 2 -n 16"
                                            << "OMP_NUM_THREADS=16 ./omp" << 275.0 << 800.0 << "16 threads\n";
    QTest::newRow("no copies without srun") << "-n 2"
                                            << "./serial" << 800.0 << 800.0 << "done on n1\n";
    QTest::newRow("copies") << "-N 2 -n 2"
                            << "srun ./serial" << 800.0 << 1600.0 << "done on n1\ndone on n2\n";
    QTest::newRow("MPI") << "-n 16"
                         << "ml mpi; srun ./ranks" << 100.0 << 1600.0 << "16 ranks\n";
    QTest::newRow("mpirun") << "-n 16"
                            << "ml mpi; mpirun -np 4 ./ranks" << 400.0 << 1600.0 << "4 ranks\n";
    QTest::newRow("ranks for each node") << "-N 2 -n 16"
                                         << "ml mpi; mpirun -npernode 2 ./ranks" << 400.0 << 1600.0 << "4 ranks\n";
    QTest::newRow("MPI without a launcher") << "-n 16"
                                            << "ml mpi; ./ranks" << 1600.0 << 1600.0 << "1 ranks\n";
    QTest::newRow("loop") << ""
                          << "for i in {1..3}; do sleep 1m; echo $i; done" << 180.0 << 0.0 << "1\n2\n3\n";
  }

  void runtimes_follow_from_how_a_program_is_started() {
    QFETCH(QString, options);
    QFETCH(QString, body);
    const JobRecord& job = batch(options.toStdString(), body.toStdString());
    QTEST(QString::fromStdString(output()), "printed");
    QCOMPARE(job.state, JobState::Completed);
    QTEST(std::round(job.elapsed.value), "seconds");
    QTEST(std::round(job.cpu_time.value), "cpu_seconds");
  }

  void a_job_that_fails_says_why() {
    const auto fails = [&](std::string_view options, std::string_view body, JobState state, const char* why) {
      QCOMPARE(batch(options, body).state, state);
      VERIFY_CONTAINS(output(), why);
    };
    fails("", "./ranks", JobState::Failed, "module load mpi");
    fails("", "ml mpj", JobState::Failed, "module(s) are unknown: \"mpj\"");
    fails("--mem=1G", "./hog", JobState::OutOfMemory, "oom-kill");
    fails("-t 1", "./serial", JobState::Timeout, "DUE TO TIME LIMIT");
    fails("", "./cuda", JobState::Failed, "no CUDA-capable device");
    fails("", "curl example.org", JobState::Failed, "no internet");
    fails("-n 2", "srun -n 3 hostname", JobState::Failed, "More processors requested than permitted");
    fails("", "srun –n 1 hostname", JobState::Failed, "long dash");
    fails("", "./dump; ./dump", JobState::Failed, "Disk quota exceeded");
    fails("", "set -e; gcc x.c; sleep 100", JobState::Failed, "line 1: gcc: command not found");
    fails("", "while true; do sleep 1; done", JobState::Failed, "has no `while`");
    fails("", "for i in {1..9999}; do for j in {1..9999}; do true; done; done", JobState::Failed, "stops here");
  }

  void output_appears_when_it_is_written_and_not_before() {
    say("sbatch -o out --wrap 'echo one; ./serial; date +%T; exit 3'");
    say("sleep 799");
    QCOMPARE(output(), "one\n");
    QCOMPARE(last().exit_code, 0);
    QVERIFY(say("squeue; sacct -a; scontrol show job").find("theirs") == std::string::npos);
    QCOMPARE(say("sleep 1; ssh login cat out"), "one\ndone on n1\n00:13:21\n");
    VERIFY_CONTAINS(say("sacct -nXP -o state,exitcode"), "FAILED|3:0");
    shell_->move_to(Seconds{10});
    QCOMPARE(output(), "one\n");
  }

  void a_job_inherits_modules_and_exported_variables() {
    say("module load mpi; export A='x  y'; B=z");
    QCOMPARE(shell_->loaded_modules(), (std::vector<std::string>{"gcc/12", "mpi/1.10"}));
    batch("--array=7", "echo \"$A\" $A ${B:-none} $SLURM_ARRAY_TASK_ID $LOADEDMODULES");
    QCOMPARE(output(), "x  y x y none 7 gcc/12:mpi/1.10\n");
    QCOMPARE(batch("--export=NONE", "./ranks").exit_code, 127);
  }

  void ssh_reaches_a_node_only_while_a_job_is_there() {
    QCOMPARE(shell_->enter("ssh n1").status, 255);
    say("sbatch --wrap 'sleep 100'");
    QCOMPARE(shell_->enter("ssh n2").status, 255);
    QCOMPARE(say("ssh n1; hostname"), "n1\n");
    QCOMPARE(shell_->enter("curl example.org").status, 1);
    QCOMPARE(say("sleep 100; hostname"), "Connection to n1 closed.\nlogin\n");
    QCOMPARE(shell_->enter("curl example.org").status, 0);
  }

  void an_allocation_lasts_until_exit() {
    VERIFY_CONTAINS(say("salloc -N 2 -n 2 -t 60"), "salloc: Nodes n[1-2] are ready for job\n");
    QCOMPARE(say("hostname; srun hostname"), "login\nn1\nn2\n");
    QCOMPARE(say("sleep 50; ssh n2; time ./serial; exit"),
             "done on n2\n\nreal\t13m20.000s\nConnection to n2 closed.\n");
    QCOMPARE(say("exit"), "salloc: Relinquishing job allocation 2\n");
    QCOMPARE(last().state, JobState::Completed);
    QCOMPARE(std::round(last().cpu_time.value), 800);
    say("srun -t 2 --pty bash");
    QCOMPARE(shell_->prompt(), "ann@n1:~$ ");
    say("./serial");
    QCOMPARE(last().state, JobState::Timeout);
    QCOMPARE(shell_->host(), "login");
    verify_that_a_run_agrees(*shell_);
  }

  void srun_waits_its_turn() {
    const Reply reply = shell_->enter("sleep 20h; srun hostname");
    QCOMPARE(reply.text(),
             "srun: job 2 queued and waiting for resources\nsrun: job 2 has been allocated resources\nn1\n");
    QCOMPARE(reply.printed.back().at.value, 20.5 * 3'600);
    VERIFY_CONTAINS(say("srun --hold hostname"), "for ever");
    VERIFY_CONTAINS(say("sudo scontrol update PartitionName=main State=DOWN; salloc"), "for ever");
    QCOMPARE(last().state, JobState::Cancelled);
    QVERIFY(shell_->now() < hour * 21);
  }

  void ctrl_c_ends_what_has_the_terminal() {
    for (const char* line : {"srun ./serial; sbatch --wrap hostname", "./serial"}) {
      const Seconds began = shell_->now();
      say(line);
      shell_->interrupt(began + Seconds{100});
      QCOMPARE(last().state, JobState::Cancelled);
      QCOMPARE(last().end.value, began.value + 101);
    }
    verify_that_a_run_agrees(*shell_);
  }

  void programs_on_the_login_node_slow_each_other() {
    VERIFY_CONTAINS(say("for i in 1 2 3; do ./serial & done; time ./serial"), "real\t26m");
    QCOMPARE(say("squeue -h"), "");
  }

  void only_the_admin_changes_what_is_not_ones_own() {
    say("sleep 20h; sbatch -t 10 --wrap hostname");
    for (const char* line : {"scancel 1", "scancel -u bob", "scontrol hold 1", "scontrol update JobId=2 TimeLimit=20",
                             "scontrol update NodeName=n1 State=DRAIN Reason=x"})
      VERIFY_CONTAINS(say(line), "sudo");
    QCOMPARE(say("scancel -t R; scontrol update JobId=2 TimeLimit=5; scontrol hold 2; squeue -h -o '%i %l %r'"),
             "2 5:00 JobHeldUser\n1 1:00:00 None\n");
    QCOMPARE(say("sudo scancel 1; scancel --me; squeue -h"), "");
    VERIFY_CONTAINS(say("scancel 99"), "Invalid job id specified");
  }

  void estimates_come_from_time_limits() {
    say("sleep 20h");
    VERIFY_CONTAINS(say("sbatch --test-only --wrap hostname -t 5"), "to start at 2027-01-04T21:00:00");
    QVERIFY(shell_->scene().settings.empty());
    QCOMPARE(say("sbatch -Q -t 5 --wrap hostname; squeue --start -h -o '%S %Y'"), "2027-01-04T21:00:00 n1\n");
  }

  void files_can_be_written_and_changed() {
    for (const char* line : {"cat > a.sh <<'EOF'", "#!/bin/bash", "echo $1 > b"}) QCOMPARE(say(line), "");
    QCOMPARE(shell_->prompt(), "> ");
    say("EOF");
    QCOMPARE(
        say("sed -i 's/> b/>> c/' a.sh && sbatch -Q a.sh x && sbatch -Q a.sh y; cat c; rm slurm-*; ls | grep -c out"),
        "x\ny\n0\n");
    QCOMPARE(say("false && echo a || echo b; if [ 2 -lt 10 ]; then echo c; else echo d; fi"), "b\nc\n");
    QCOMPARE(completed_part("sbatch a", shell_->completions("sbatch a")), ".sh ");
    QCOMPARE(completed_part("ml m", shell_->completions("ml m")), "pi/1.");
  }

  void what_was_typed_gives_the_same_run_on_a_busy_cluster() {
    Shell shell({.scene = {.scene = "phoebe-week"}});
    for (const char* line : {"sleep 5h", "sbatch mpi.sh", "sbatch -a 1-5 -d singleton hello.sh", "sleep 7h",
                             "srun -n 4 ./my_program", "sbatch -A other -p cpu_int -N 9 --exclusive openmp.sh",
                             "sleep 1d", "sudo scontrol update NodeName=n7 State=DOWN Reason=x", "sleep 1d"})
      QCOMPARE(shell.enter(line).status, 0);
    QVERIFY(shell.state().jobs.size() > 1'000);
    verify_that_a_run_agrees(shell);
  }

  void a_beginners_script_runs_on_kebnekaise() {
    const std::string script =
        "#!/bin/bash\n#SBATCH -A proj\n#SBATCH -J first\n#SBATCH -n 1\n#SBATCH --time=00:30:00\n\n"
        "ml purge > /dev/null 2>&1\nml foss/2021b\n./my_program\n";
    const auto submit = [&](const QString& text) {
      scratch_.write("first.sh", text.toStdString());
      const test::Finished finished = test::run_twinrack(
          scratch_.path(), {"shell", "kebnekaise"}, "sbatch -Q first.sh\nwait\nsacct -nXP -o jobname,account,state\n");
      return finished.out + finished.err;
    };
    QCOMPARE(submit(script.c_str()), "first|proj|COMPLETED\n");
    QCOMPARE(submit(QString(script.c_str()).replace("-n 1", "–n 1")),
             "sbatch: error: Invalid directive found in batch script: –n\n"
             "hint: line 4 of first.sh has a long dash (–), as pasted from a web page; type - or -- in its place\n");
    QCOMPARE(submit(QString(script.c_str()).replace("\n", "\r\n")),
             "sbatch: error: Batch script contains DOS line breaks (\\r\\n)\nsbatch: error: instead of expected UNIX "
             "line breaks (\\n).\n"
             "hint: the script was saved with Windows line ends; `dos2unix first.sh` mends it\n");
  }

  void other_line_ends_are_read_or_named() {
    for (const char* end : {"\r\n", "\r"}) {
      const std::string typed = fmt::format("cat > a <<END{0}one{0}{0}END{0}cat a{0}", end);
      QCOMPARE(test::run_twinrack(scratch_.path(), {"shell"}, typed).out, "one\n\n");
    }
    shell_->write_file("mac.sh", "#!/bin/sh\r#SBATCH -n 3\rtrue\r");
    VERIFY_CONTAINS(say("sbatch mac.sh"), "`dos2unix mac.sh` mends it");
    say("dos2unix mac.sh; sbatch mac.sh");
    QCOMPARE(last().tres.cpus, 3);
  }

  void a_real_script_wins_over_the_scenes_but_not_in_a_lesson() {
    scratch_.write("hello.sh", "#!/bin/sh\necho mine\n");
    scratch_.write("notes.txt", "private\n");
    const test::Finished finished = test::run_twinrack(scratch_.path(), {"shell"},
                                                       "sbatch -Q hello.sh\ntail -1 hello.sh\nsed -i s/mine/changed/ "
                                                       "hello.sh\nsbatch -Q hello.sh\ncat slurm-*\ncat notes.txt");
    VERIFY_CONTAINS(finished.err, "the hello.sh on your own disk");
    QCOMPARE(finished.out, "echo mine\nmine\nchanged\n");
    QCOMPARE(test::run_twinrack(scratch_.path(), {"shell"}, "nano hello.sh\necho x >> hello.sh\ntail -2 hello.sh").out,
             "echo mine\nx\n");
    VERIFY_CONTAINS(test::run_twinrack(scratch_.path(), {"lesson", "1"}, "ssh phoebe\ncat hello.sh\n").out,
                    "sleep 120");
  }

  void the_pipes_of_user_guides_work() {
    QCOMPARE(say("seq 9 11 | sort; seq 9 11 | sort -rn | head -1"), "10\n11\n9\n11\n");
    QVERIFY(shell_->state().jobs.empty());
    QCOMPARE(say("sbatch --wrap true | awk '{ print $4 }'; sbatch --wrap true | cut -d ' ' -f 4"), "2\n3\n");
    QCOMPARE(say("ls slurm-[3-9].out"), "slurm-3.out\n");
    batch("-N 2 --ntasks-per-node=2", "srun hostname | sort -r | uniq -c; env | grep -c ^SLURM_JOB_ID=");
    QCOMPARE(output(), "      2 n2\n      2 n1\n1\n");
    QVERIFY(batch("", "srun sort --size 1000000").cpu_time > Seconds{});
    VERIFY_CONTAINS(say("watch -n 5 squeue -u ann"), "NODELIST(REASON)\nhint: the clock stands still");
  }

  void variables_and_statuses_are_those_of_bash() {
    QCOMPARE(say("X=$(false); echo $? $PWD; false; X=1; echo $?"), "1 /home/ann\n0\n");
    say("srun --pty $SHELL");
    QCOMPARE(shell_->host(), "n1");
  }

  void sacct_joins_its_formats_and_takes_accounts() {
    say("sbatch -A one --wrap true; sbatch -A two --wrap true");
    QCOMPARE(say("sacct -nXP --accounts=two -o jobid -o account"), "3|two\n");
  }

  /// The expected text is that of bash 5.2 and GNU's tools.
  void text_is_made_as_in_bash() {
    QCOMPARE(say("echo {a,b}{1..2} {08..10} {5..1..2} '{1..2}' {x} ${NONE:-a,b}"),
             "a1 a2 b1 b2 08 09 10 5 3 1 {1..2} {x} a,b\n");
    QCOMPARE(say(R"(printf '%-3s|%03d|%5.1f%%\n' a 7 2.26 b; printf 'x\n' y)"), "a  |007|  2.3%\nb  |000|  0.0%\nx\n");
    VERIFY_CONTAINS(say("printf %d x"), "printf: x: invalid number");
    QCOMPARE(say(R"(echo 'ab(c)+' | sed 's/\(a\)\(b\)(c)+/\2\1[&]\&/')"), "ba[ab(c)+]&\n");
    QCOMPARE(say(R"(seq 12 | grep -c '^1\|2$'; seq 12 | grep -cE '^1.?$'; echo a:b | cut -d : -f 3)"), "5\n4\n\n");
    batch("", "echo one | sed s/one/two/");
    QCOMPARE(output(), "two\n");
  }

  /// The expected text is that of Slurm 22.05.8.
  void squeue_and_sacct_take_their_long_formats() {
    say("sbatch -J big -n 12 -t 100 --wrap 'sleep 900'; sleep 3");
    QCOMPARE(say("squeue -O jobid,name,state,timeused:.12,reasonlist"),
             "JOBID               NAME                STATE                       TIMENODELIST(REASON)    \n"
             "2                   big                 RUNNING                     0:03n[1-2]              \n");
    QCOMPARE(say("squeue -O 'JobID:6|,JobArrayID:|,NumTasks:.6,Name:2x'"),
             "JOBID |JOBID| TASKSNAx\n2     |2|    12bix\n");
    QCOMPARE(say("squeue -O jobid,foo"), "squeue: error: Invalid job format specification: foo\n");
    QVERIFY(say("sacct -lP").starts_with("JobID|JobIDRaw|JobName|Partition|MaxVMSize|MaxVMSizeNode|"));
    VERIFY_CONTAINS(say("sacct -l -o user"), "are mutually exclusive");
  }

  void going_back_gives_what_a_new_terminal_does() {
    Shell shell({.scene = {.scene = "phoebe-week"}});
    const auto view = [](Shell& one) {
      return one.enter("squeue -o %all; sacct -aP -S 2020-01-01 -o ALL; sshare -a; ls").text();
    };
    shell.enter("sleep 9h; sbatch -a 1-9 hello.sh; sleep 3d");
    for (const Seconds moment : {day * 3, day * 2, hour * 10, hour}) {
      shell.move_to(moment);
      shell.enter("sbatch --test-only mpi.sh");
      Shell fresh({.scene = shell.scene()});
      fresh.move_to(moment);
      QVERIFY(view(shell) == view(fresh));
    }
  }

  void a_hint_does_not_mislead() {
    for (const char* line : {"df -h", "free", "uptime"}) VERIFY_CONTAINS(say(line), "`help` lists");
    VERIFY_CONTAINS(say("squeu"), "did you mean 'squeue'");
    batch("-n 2", "srun -n 1 ./serial & srun -n 1 ./serial & wait");
    VERIFY_CONTAINS(output(), "in turn, even after &");
  }

  void nothing_changes_on_the_real_machine() {
    const test::Scratch folder;
    const std::string kept = folder.write("kept/file", "text");
    const std::string body = fmt::format(
        "rm -rf kept {0}\necho $(touch x) `touch y` > z\ntouch {0}.new\necho gone > {0}\nsed -i s/text/gone/ {0}\n",
        kept);
    const std::string script = "#!/bin/bash\n#SBATCH -o kept/file\n" + body;
    folder.write("job.sh", script);
    const test::Finished finished =
        test::run_twinrack(folder.path(), {"shell"}, "sbatch job.sh\nwait\ncat kept/file\ndos2unix job.sh\n" + body);
    QCOMPARE(finished.status, 0);
    VERIFY_CONTAINS(finished.out, "job.sh: line 3: rm: command not found");
    QCOMPARE(test::contents(kept), "text");
    QCOMPARE(test::contents(folder.path("job.sh")), script);
    QCOMPARE(std::distance(std::filesystem::recursive_directory_iterator(folder.path()), {}), 3);
  }

  void a_bad_shell_key_is_named() {
    const auto error_for = [&](std::string_view yaml) {
      return test::error_of([&] { load_scene({.scene = scratch_.write("bad.yaml", yaml)}); });
    };
    VERIFY_CONTAINS(error_for("shell:\n  programs: {a: {needs: gcc}}"),
                    "bad.yaml:2: shell.programs.a.needs: there is no module 'gcc'");
    VERIFY_CONTAINS(error_for("shell: {programs: {a: {parallel: omp}}}"), "openmp");
    VERIFY_CONTAINS(error_for("jobs: [{typed: sbatch nothing.sh}]"), "neither in `text` nor under shell.files");
  }
};

QTEST_GUILESS_MAIN(ShellTest)
#include "shell_test.moc"
