#include "app/gui/lessons/lesson_panel.hpp"

#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>

#include "app/gui/terminal/terminal_panel.hpp"
#include "tests/support/window.hpp"

using namespace twinrack;

class LessonPanelTest : public QObject {
  Q_OBJECT

  std::optional<test::Window> window_;

  const lessons::Page& page() { return window_->findChild<gui::LessonPanel*>()->page(); }
  const std::vector<Attempt>& attempts() { return window_->state().run()->run().history.attempts; }
  int progress() { return window_->part<QProgressBar>("lesson-progress").value(); }
  bool can_go_on() { return window_->part("lesson-next").isEnabled(); }
  bool settles() {
    auto* const terminal = window_->findChild<gui::TerminalPanel*>();
    return window_->await() && QTest::qWaitFor([&] { return terminal->is_idle(); }, 60'000) && window_->await();
  }
  bool click(const QString& button) {
    window_->click(button);
    return settles();
  }
  /// To whatever has the keys, which should be the terminal.
  bool type(const QString& line) {
    for (const QChar key : line) QTest::keyClick(window_->windowHandle(), key.toLatin1());
    window_->press(Qt::Key_Return);
    return settles();
  }

private Q_SLOTS:
  void init() {
    window_.emplace();
    window_->set_look({.reduced_motion = true});
  }
  void cleanup() { window_.reset(); }

  void a_lesson_is_chosen_played_and_restarted() {
    QVERIFY(window_->load({.scene = "backfill"}));
    window_->press(Qt::Key_L);
    QVERIFY(click("lesson-04-reserving-cpus"));
    QCOMPARE(window_->text("lesson-step"), "Step 1 of 5");
    QVERIFY(!can_go_on() && !window_->state().playing());
    QVERIFY(type("sbatch -c 1 primes.sh; wait"));
    VERIFY_CONTAINS(window_->text("lesson-explanation"), "It took 16 min.");
    QCOMPARE(progress(), 1);

    QVERIFY(click("lesson-next") && click("choice-a"));
    QVERIFY(type("sbatch -c 4 primes.sh"));
    VERIFY_CONTAINS(window_->text("lesson-remark"), "Ask for 8");
    QVERIFY(click("lesson-retry"));
    QCOMPARE(attempts().size(), 1U);
    QVERIFY(click("choice-a") && type("sbatch -c 8 primes.sh; wait"));
    VERIFY_CONTAINS(window_->text("lesson-remark"), "The cluster disagrees");
    QVERIFY(!can_go_on() && !window_->part("choice-a").isEnabled());
    QCOMPARE(progress(), 1);
    QVERIFY(type("c"));
    QVERIFY(can_go_on());
    QCOMPARE(progress(), 2);
    QCOMPARE(attempts().back().tres.cpus, 8);

    QVERIFY(click("lesson-restart"));
    QVERIFY(progress() == 0 && attempts().empty() && window_->state().now() == Seconds{});
  }

  void other_peoples_jobs_appear_and_the_last_step_leads_on() {
    QVERIFY(window_->load({.scene = "09-fair-share"}) && settles());
    QCOMPARE(attempts().size(), 12U);
    QVERIFY(window_->state().now() >= minute * 70);

    QVERIFY(window_->load({.scene = lessons::find_lesson("1").string()}) && settles());
    for (const char* line : {"ssh phoebe", "sinfo", "sbatch hello.sh; squeue"})
      QVERIFY(type(line) && click("lesson-next"));
    QVERIFY(click("choice-c") && type("wait; cat slurm-3.out"));
    QCOMPARE(progress(), 4);
    QVERIFY(click("lesson-next"));
    VERIFY_CONTAINS(window_->text("lesson-title"), "Modules");
  }

  void moving_the_clock_can_finish_a_task() {
    QVERIFY(window_->load({.scene = "04-reserving-cpus"}) && settles());
    QVERIFY(type("sbatch primes.sh"));
    QVERIFY(!page().is_passed());
    window_->state().seek(never);
    QTRY_VERIFY_WITH_TIMEOUT(page().is_passed(), 60'000);
  }

  void the_projector_mode_keeps_the_lesson_in_sight() {
    QVERIFY(window_->load({.scene = "08-memory-and-time"}) && settles());
    const int before = window_->part("lesson-say").fontMetrics().height();
    QVERIFY(click("lesson-projector"));
    QVERIFY(window_->state().theme().look.projector);
    QVERIFY(window_->part("lesson-say").fontMetrics().height() > before);
    QVERIFY(click("choice-a"));
    for (const char* name : {"lesson-task", "lesson-next", "lesson-projector"})
      QTRY_COMPARE(window_->part(name).visibleRegion().boundingRect().size(), window_->part(name).size());
  }

  void a_teachers_text_stays_text_and_a_fault_is_shown() {
    const test::Scratch scratch;
    QVERIFY(window_->load({.scene = scratch.write("a.yaml", "lesson: [{say: '<b>x</b> `a<b`'}]").string()}) &&
            settles());
    VERIFY_CONTAINS(window_->text("lesson-say"), "&lt;b&gt;x&lt;/b&gt;");
    QVERIFY(window_->load({.scene = scratch.write("b.yaml", "lesson:\n- {sya: x}").string()}) && settles());
    VERIFY_CONTAINS(window_->text("lesson-fault"), "b.yaml:2: unknown key 'sya'");
    QCOMPARE(page().steps, 0);
  }
};

QTEST_MAIN(LessonPanelTest)
#include "lesson_panel_test.moc"
