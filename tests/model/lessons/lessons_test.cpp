#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "model/formats/bundled.hpp"
#include "model/lessons/lesson_player.hpp"
#include "model/lessons/lesson_text.hpp"
#include "model/lessons/rehearsal.hpp"
#include "tests/support/twinrack_process.hpp"

using namespace twinrack;
using namespace twinrack::lessons;
using namespace twinrack::test;

namespace {

struct Student {
  explicit Student(const std::filesystem::path& file)
      : shell({.scene = {.scene = file.string()}}), player(read_lesson(file)) {
    type({"restart"});
  }

  /// What the lesson said.
  std::string type(std::initializer_list<std::string> lines) {
    std::string said;
    for (const std::string& line : lines) said += player.enter(shell, line).said;
    return said;
  }
  void solve() {
    for (const Prose& line : step().solution) type({player.filled_in(line, shell)});
  }
  const Page& page() const { return player.page(); }
  const LessonStep& step() const { return player.lesson().steps[page().step]; }

  Shell shell;
  LessonPlayer player;
};

std::string answering(int choice) { return fmt::format("answer {}", letter_of(choice)); }

/// A teacher's copy of a bundled lesson, with one change.
std::filesystem::path changed(const Scratch& scratch, std::string_view name, std::string_view from,
                              std::string_view to) {
  return scratch.write("mine.yaml", boost::replace_first_copy(contents(find_lesson(name)), from, to));
}

void add_bundled_lessons() {
  QTest::addColumn<QString>("name");
  for (const std::string& name : bundled_names(Bundled::Lesson))
    QTest::newRow(name.c_str()) << QString::fromStdString(name);
}

}  // namespace

class LessonsTest : public QObject {
  Q_OBJECT

private slots:
  void the_simulation_bears_out_each_lesson_and_refuses_its_mistakes_data() { add_bundled_lessons(); }
  void the_simulation_bears_out_each_lesson_and_refuses_its_mistakes() {
    QFETCH(const QString, name);
    const Lesson lesson = read_lesson(find_lesson(name.toStdString()));
    const Rehearsal rehearsal = rehearse(lesson);
    for (const std::string& fault : rehearsal.faults) QFAIL(fault.c_str());
    QCOMPARE(rehearsal.steps_passed, std::ssize(lesson.steps));
    QVERIFY(rehearsal.mistakes_refused >= 4);
    QVERIFY(std::ranges::any_of(lesson.steps, [](const LessonStep& step) { return !step.choices.empty(); }));
  }

  void no_wrong_answer_passes_data() { add_bundled_lessons(); }
  void no_wrong_answer_passes() {
    QFETCH(const QString, name);
    Student student(find_lesson(name.toStdString()));
    for (int step = 0; step < student.page().steps; ++step) {
      student.type({"next", "next"});
      QCOMPARE(student.page().step, step);
      QVERIFY(!student.page().is_passed());
      const int choices = static_cast<int>(student.page().choices.size());
      const int right = choices == 0 ? 0 : student.step().expected_choice.value();
      if (choices > 0) student.type({answering((right + 1) % choices)});
      student.solve();
      for (int wrong = 1; wrong < choices; ++wrong) {
        student.type({answering((right + wrong) % choices), "next"});
        QVERIFY(student.page().step == step && student.page().phase == Phase::Correcting);
        QCOMPARE(student.page().explanation, "");
      }
      if (choices > 0) student.type({answering(right)});
      QVERIFY2(student.page().is_passed(), student.type({"step", "hint"}).c_str());
    }
    QCOMPARE(student.page().phase, Phase::Finished);
    VERIFY_CONTAINS(student.page().explanation, "Right at the first try: 0 of");
  }

  void figures_and_right_answers_follow_the_simulation() {
    const Scratch scratch;
    Student student(changed(scratch, "4", "work: {cpu: 16min,", "parallel: openmp, work: {cpu: 24min,"));
    VERIFY_CONTAINS(student.type({"sbatch primes.sh", "wait"}), "It took 24 min.");
    VERIFY_CONTAINS(student.type({"next"}), "An eighth, about 3 min");
    VERIFY_CONTAINS(student.type({"c", "sbatch -c 8 primes.sh", "wait"}), "The cluster disagrees");
    VERIFY_CONTAINS(student.type({"answer 1"}), "Right: a)");
    VERIFY_CONTAINS(rehearse(student.player.lesson()).faults.at(0), "`answer` is c, but the simulation bears out a");
  }

  void any_way_to_the_state_passes_and_a_mistake_is_named() {
    Student student(find_lesson("reserving-cpus"));
    VERIFY_CONTAINS(student.type({"sbatch --cpus-per-task=1 -t 20 --wrap ./primes"}), "is RUNNING");
    QCOMPARE(student.type({"squeue"}), "");
    VERIFY_CONTAINS(student.type({"sleep 17m"}), "It took 16 min.");
    VERIFY_CONTAINS(student.type({"next", "C", "sbatch -c 4 primes.sh"}), "is 4. Ask for 8");
    student.type({"srun -c 8 ./primes"});
    QVERIFY(student.page().is_passed());
  }

  void a_wrong_answer_does_not_pass_by_another_experiment() {
    Student elsewhere(find_lesson("3"));
    VERIFY_CONTAINS(elsewhere.type({"make", "next", "a", "ssh login-2", "make"}), "That run differs");
    QVERIFY(!elsewhere.page().is_passed());
    VERIFY_CONTAINS(elsewhere.type({"exit", "make"}), "The cluster disagrees");

    Student hasty(find_lesson("8"));
    VERIFY_CONTAINS(hasty.type({"a", "sbatch -t 1 assemble.sh", "wait"}), "That run differs");
    VERIFY_CONTAINS(hasty.type({"c", "sbatch assemble.sh", "wait"}), "Right: c)");
  }

  void a_cancelled_first_job_is_no_dead_end() {
    Student student(find_lesson("1"));
    student.type({"ssh phoebe", "next", "sinfo", "next", "sbatch hello.sh", "squeue", "scancel 3", "next"});
    VERIFY_CONTAINS(student.type({"c", "cat slurm-3.out"}), "The lesson is complete");
  }

  void the_right_answer_does_not_pass_without_the_action() {
    Student student(find_lesson("8"));
    student.type({"answer c", "next", "echo OUT_OF_MEMORY", "next"});
    QVERIFY(student.page().step == 0 && student.page().phase == Phase::Acting);
    VERIFY_CONTAINS(student.type({"answer z"}), "a letter from a to c");
    VERIFY_CONTAINS(student.type({"solution"}), "`sbatch assemble.sh`");
  }

  void retry_and_restart_turn_the_cluster_back() {
    Student student(find_lesson("4"));
    const std::string script = student.shell.files().at("primes.sh").text;
    student.solve();
    student.type({"next"});
    const Seconds began = student.shell.now();
    student.type({"echo spoilt > primes.sh", "sbatch pool.sh", "sleep 1h", "retry"});
    QVERIFY(student.shell.now() == began && student.shell.state().jobs.size() == 1 && student.page().step == 1);
    student.type({"restart"});
    QVERIFY(student.shell.state().jobs.empty() && student.page().step == 0);
    QCOMPARE(student.shell.files().at("primes.sh").text, script);
  }

  void a_rehearsal_finds_what_a_teacher_got_wrong() {
    const Scratch scratch;
    for (const auto& [from, to, fault] : std::initializer_list<std::array<const char*, 3>>{
             {"solution: [sbatch -c 1", "solution: [sbatch -c 3", "step 1: its solution does not meet its checks"},
             {"[sbatch -c 2 primes.sh", "[sbatch primes.sh", "step 1: the mistake `sbatch primes.sh` passes"},
             {"    job: eight", "    job: eight\n    meanwhile: [{user: bob, sbatch: -c 999}]",
              "step 2: Slurm refuses bob's job"},
             {"eight.elapsed < 0.25 *", "eight.elapsed < 2 *", "step 2: the simulation bears out 2 of its choices"}}) {
      VERIFY_CONTAINS(rehearse(read_lesson(changed(scratch, "4", from, to))).faults.at(0), fault);
    }
  }

  void faults_in_a_file_have_a_line_and_a_remedy() {
    const Scratch scratch;
    const auto checking = [](std::string_view check) {
      return fmt::format("lesson:\n- {{task: Go., solution: ls, job: mine, check: \"{}\"}}", check);
    };
    for (const auto& [text, fault] : std::initializer_list<std::pair<std::string, const char*>>{
             {"title: x", "has no `lesson`"},
             {"lessons: []", "did you mean 'lesson'"},
             {"format: 2\nlesson: []", "use a later twinrack"},
             {"lesson:\n- {sya: Hello}", "l.yaml:2: unknown key 'sya'"},
             {"lesson:\n- {task: Go.}", "l.yaml:2: lesson.0.task: a step with `task` needs `check`"},
             {"lesson:\n- {ask: Why, choices: {Yes: , No: }}", "has no condition"},
             {"lesson:\n- {say: 'It took {mine.elapsed}'}", "no job is called 'mine'"},
             {"lesson:\n- {say: 'Of {cluster.nodes'}", "no closing brace"},
             {"lesson:\n- say: Hi\n  meanwhile: [{user: bob, rnus: 1h}]", "l.yaml:3: in `meanwhile`: unknown key"},
             {checking("mine.elpased > 1h"), "l.yaml:2: mine has no figure 'elpased'; did you mean 'elapsed'?"},
             {checking("mine.elapsed > 10"), "a time is compared with a number"},
             {checking("mine.elapsed > 10 min"), "as in 10min"},
             {checking("mine.cpus>=8"), "with a blank on each side"},
             {checking("mine.cpus = 8 and"), "it compares nothing"},
             {checking("mine.state = FAILED or mine.state = TIMEOUT"), "only `and` joins"},
             {checking("mine.memory + 1h > 0"), "has no meaning"},
             {checking("mine.state = COMPLETE"), "did you mean 'COMPLETED'"},
             {checking("mine.state < 3"), "text is compared by"}}) {
      VERIFY_CONTAINS(error_of([&, &text = text] { read_lesson(scratch.write("l.yaml", text)); }), fault);
    }
  }

  void formulas_keep_their_units_and_shell_braces_stay() {
    const Scratch scratch;
    const Student student(scratch.write("l.yaml", R"(lesson:
- say: '{cluster.node_cpus - 8 * 2 - 2} {cluster.node_memory / 4} {shell.began + 90min} {cluster.cpus} ${A.b} {1..8}')"));
    QCOMPARE(student.page().say, "110 128 GB 01:30 2,712 ${A.b} {1..8}");
    QCOMPARE(set_apart(std::string(70, 'x') + " `sbatch -c 8` y\n\nz"),
             "\n| " + std::string(70, 'x') + "\n| `sbatch -c 8` y\n|\n| z\n\n");
  }

  void the_example_in_the_manual_is_a_lesson() {
    const std::string manual = contents(source_dir() / "docs/teaching.md");
    const std::size_t from = manual.find("```yaml\n") + 8;
    const Scratch scratch;
    scratch.write("mine.yaml", manual.substr(from, manual.find("```", from) - from));
    const Finished finished = run_twinrack(scratch.path(), {"lesson", "mine.yaml", "--check"});
    QVERIFY2(finished.status == 0, finished.err.c_str());
  }

  void lessons_play_from_a_pipe_in_any_folder() {
    const Scratch scratch;
    const std::string list = run_twinrack(scratch.path(), {"lesson"}, "").out;
    QVERIFY(list.starts_with("01-first-job") && list.find("12-partitions") != std::string::npos);
    const std::string all = "ssh phoebe\nnext\nsinfo\nnext\nsbatch hello.sh\nsqueue\nnext\nc\nwait\ncat slurm-3.out\n";
    VERIFY_CONTAINS(run_twinrack(scratch.path(), {"lesson", "1"}, all).out, "The lesson is complete");
    changed(scratch, "1", "Your first job", "Mine");
    VERIFY_CONTAINS(run_twinrack(scratch.path(), {"shell", "mine.yaml"}, all).out, "The lesson is complete");
    VERIFY_CONTAINS(run_twinrack(scratch.path(), {"lesson", "first-job"}, "next\n").out,
                    "left the lesson at step 1 of 4");
    const Finished unknown = run_twinrack(scratch.path(), {"lesson", "13"}, "");
    QCOMPARE(unknown.status, 2);
    VERIFY_CONTAINS(unknown.err, "01-first-job");
  }

  void a_script_from_a_beginners_guide_runs_on_kebnekaise() {
    Shell shell({.scene = {.scene = "kebnekaise"}});
    shell.write_file("guide.sh",
                     "#!/bin/bash\n#SBATCH -A proj\n#SBATCH -J example\n#SBATCH -n 1\n#SBATCH --time=00:30:00\n\n"
                     "ml purge > /dev/null 2>&1\nml foss/2021b\n./my_program\n");
    for (const char* line : {"sbatch guide.sh", "wait"}) QCOMPARE(shell.enter(line).status, 0);
    const auto job = std::ranges::find(shell.state().jobs, Symbol("example"), &JobRecord::name);
    QCOMPARE(job->state, JobState::Completed);
    QCOMPARE(job->partition.str(), "cpu_zen4");
    VERIFY_CONTAINS(shell.enter(fmt::format("cat slurm-{}.out", job->id.number)).text(), "my_program finished on zen4");
  }
};

QTEST_GUILESS_MAIN(LessonsTest)
#include "lessons_test.moc"
