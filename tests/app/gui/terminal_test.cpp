#include <QClipboard>
#include <QPlainTextEdit>

#include "app/gui/terminal/terminal_panel.hpp"
#include "tests/support/window.hpp"

using namespace twinrack;

class TerminalTest : public QObject {
  Q_OBJECT

  std::optional<test::Window> window_;

  gui::TerminalPanel& panel() { return window_->part<gui::TerminalPanel>(); }
  std::string output() { return window_->part<QPlainTextEdit>("terminal-output").toPlainText().toStdString(); }
  const std::vector<Attempt>& attempts() { return window_->state().run()->run().history.attempts; }
  static bool comes_true(const std::function<bool()>& condition) { return QTest::qWaitFor(condition, 60'000); }
  bool settles() {
    return comes_true([&] { return panel().is_idle(); }) && window_->await();
  }

  /// Through the window, so that its own keys would get in the way if they could.
  void press_keys(const QString& keys) {
    for (const QChar key : keys) QTest::keyClick(window_->windowHandle(), key.toLatin1());
  }
  void start(const QString& line) {
    press_keys(line);
    window_->press(Qt::Key_Return);
  }
  bool run(const QString& line) {
    start(line);
    return settles();
  }
  bool is_playing_with_a_note() {
    return window_->state().playing() &&
           window_->part<QLineEdit>("terminal-input").placeholderText().contains("time passes");
  }

private Q_SLOTS:
  void init() {
    window_.emplace();
    QVERIFY(window_->load({.scene = "idle-phoebe"}));
    window_->pause_at({});
    window_->set_look({.reduced_motion = true});
    window_->press(Qt::Key_T, Qt::ControlModifier);
    QVERIFY(settles());
  }
  void cleanup() { window_.reset(); }

  void a_typed_job_is_in_the_picture_and_can_be_undone() {
    QCOMPARE(window_->text("terminal-prompt"), "user@login:~$ ");
    QVERIFY(run("sbatch hello.sh"));
    QCOMPARE(output(), "user@login:~$ sbatch hello.sh\nSubmitted batch job 1");
    QCOMPARE(attempts().size(), 1U);
    QCOMPARE(window_->state().playback()->state_at(0, window_->state().now()), JobState::Running);
    QVERIFY(run("sleep 10m; cat slurm-1.out"));
    VERIFY_CONTAINS(output(), "my_program finished on n4 in 300 s");
    QCOMPARE(window_->state().now().value, 601);

    window_->pause_at(Seconds{100});
    QVERIFY(run("clear; squeue -h -o %M; cat slurm-1.out"));
    QCOMPARE(output(), "1:39\nJob 1 runs on n4");

    QCOMPARE(window_->session().undo_label(), "sbatch hello.sh");
    window_->session().undo();
    QVERIFY(run("clear; squeue -h; cat slurm-1.out"));
    QCOMPARE(output(), "cat: slurm-1.out: No such file or directory");
    QVERIFY(attempts().empty());
  }

  void output_comes_as_the_clock_plays() {
    window_->set_look({});
    start("srun ./my_program");
    QVERIFY(comes_true([&] { return is_playing_with_a_note(); }));
    QVERIFY(output().find("finished") == std::string::npos);
    window_->press(Qt::Key_Return);
    QVERIFY(settles());
    VERIFY_CONTAINS(output(), "finished on n4");
    QCOMPARE(window_->state().now().value, 301);
    QVERIFY(!window_->state().playing());
  }

  void ctrl_c_cancels_and_drops_the_rest_of_the_line() {
    window_->set_look({});
    start("srun sleep 3000; sbatch hello.sh");
    QVERIFY(comes_true([&] { return is_playing_with_a_note(); }));
    window_->pause_at(Seconds{500});
    window_->press(Qt::Key_C, Qt::ControlModifier);
    QVERIFY(settles());
    QCOMPARE(attempts().size(), 1U);
    QCOMPARE(attempts().front().state, JobState::Cancelled);
    QCOMPARE(attempts().front().end.value, 501);
    QVERIFY(output().find("Submitted") == std::string::npos);
  }

  void the_terminal_sees_a_what_if() {
    window_->session().suppose("more", {{.label = "more", .settings = {"nodes.n.count=24"}}});
    QVERIFY(run("sbatch -Q -p cpu_int -N 24 -n 24 hello.sh; squeue -h -o %N"));
    VERIFY_CONTAINS(output(), "n[1-24]");
    QCOMPARE(attempts().front().tres.nodes, 24);
    QCOMPARE(window_->session().what_if().size(), 1U);
  }

  void keys_complete_recall_and_paste() {
    press_keys("cat he");
    window_->press(Qt::Key_Tab);
    QVERIFY(run("| wc -l"));
    window_->press(Qt::Key_Up);
    QCOMPARE(window_->part<QLineEdit>("terminal-input").text(), "cat hello.sh | wc -l");
    window_->press(Qt::Key_Down);
    QGuiApplication::clipboard()->setText("clear\ncat <<EOF\n<b>text</b>\nEOF\n");
    window_->press(Qt::Key_V, Qt::ControlModifier);
    QVERIFY(settles());
    QCOMPARE(output(), "user@login:~$ cat <<EOF\n> <b>text</b>\n> EOF\n<b>text</b>");
  }

  void a_script_is_edited_and_submitted() {
    QVERIFY(run("nano mine.sh"));
    press_keys("echo edited");
    window_->click("submit-script");
    QVERIFY(settles());
    QVERIFY(run("clear; cat slurm-1.out; sed -i s/edited/again/ mine.sh"));
    QCOMPARE(output(), "edited");
    QVERIFY(window_->part<QPlainTextEdit>("script-text").toPlainText().endsWith("echo again"));
  }

  void another_scene_starts_another_session() {
    QVERIFY(run("sbatch hello.sh; touch mine"));
    QVERIFY(window_->load({.scene = "backfill"}));
    panel().setFocus();
    QVERIFY(run("ls mine"));
    VERIFY_CONTAINS(output(), "No such file");
    QVERIFY(!window_->session().has_unsaved_edits());
  }
};

QTEST_MAIN(TerminalTest)
#include "terminal_test.moc"
