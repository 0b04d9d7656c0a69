#include <QMenu>
#include <QSettings>
#include <csignal>

#include "app/gui/charts/chart_widget.hpp"
#include "app/gui/window/documents.hpp"
#include "tests/support/damaged_runs.hpp"
#include "tests/support/window.hpp"

using namespace twinrack;
using namespace twinrack::gui;
using test::Window;

namespace {

constexpr Qt::KeyboardModifier ctrl = Qt::ControlModifier;

bool is_alive(qint64 process) { return ::kill(static_cast<pid_t>(process), 0) == 0; }

}  // namespace

class SessionTest : public QObject {
  Q_OBJECT

  test::Scratch scratch_;

private Q_SLOTS:
  void cancelling_and_closing_end_the_worker() {
    Window window;
    QVERIFY(window.load({}));
    window.session().suppose("More", {{.settings = {"nodes.n.count=30"}}});
    qint64 worker = window.session().worker_ids().at(0);
    QCOMPARE(::kill(static_cast<pid_t>(worker), SIGSTOP), 0);
    const Seconds before = window.state().now();
    QTRY_VERIFY(window.findChild<QWidget*>("cancel")->isVisible() && window.state().now() > before);
    window.click("cancel");
    QTRY_VERIFY(!is_alive(worker));
    QVERIFY(window.session().what_if().empty() && !window.session().redo_label().isEmpty());
    window.session().open({});
    worker = window.session().worker_ids().at(0);
    QCOMPARE(::kill(static_cast<pid_t>(worker), SIGSTOP), 0);
    window.close();
    QTRY_VERIFY(!is_alive(worker));
  }

  void edits_survive_a_bad_file_and_a_refused_change() {
    Window window;
    QVERIFY(window.load({.scene = "backfill"}));
    window.press(Qt::Key_E);
    QVERIFY(window.await());
    window.enter("nodes.n.count", "5");
    QVERIFY(window.await());
    window.click("section-partitions");
    QVERIFY(window.await());
    window.enter("partitions.main.nodes", "nowhere");
    QVERIFY(!window.await());
    VERIFY_CONTAINS(window.text("banner-text"), "nowhere");
    QCOMPARE(window.text("changes"), "n: Nodes 4 → 5");

    window.drop({scratch_.write("bad.yaml", "title: x\n<b>platfrom: phoebe\n")});
    QVERIFY(window.await());
    window.answer(QMessageBox::Discard);
    QVERIFY(!window.await());
    VERIFY_CONTAINS(window.text("banner-text"), "bad.yaml:2");
    VERIFY_CONTAINS(window.text("banner-text"), "<b>platfrom");
    QCOMPARE(window.part<QLabel>("banner-text").textFormat(), Qt::PlainText);
    QVERIFY(window.run().cluster.nodes.size() == 5 && window.session().has_unsaved_edits());
  }

  void a_dropped_study_runs_in_its_view() {
    Window window;
    QVERIFY(window.load({.scene = "backfill"}));
    window.drop({scratch_.write("study.yaml", "scene: backfill\nvary: {nodes.n.count: [4, 5]}\n")});
    QVERIFY(window.await());
    QCOMPARE(window.workspace().shown_at(Workspace::Place::Centre), "studies");
  }

  void opens_a_run_folder_without_a_worker() {
    const std::string saved = test::saved_run(scratch_, {"run", "backfill"});
    Window window("no-such-program");
    window.drop({scratch_.path("check")});
    QVERIFY(window.await() && test::stream_of(window.run()) == saved);
    QVERIFY(!window.load({}));
    VERIFY_CONTAINS(window.text("banner-text"), "cannot start");
  }

  void kernels_in_the_loop_are_plotted_and_measured_once() {
    Window window;
    QVERIFY(window.load({.scene = "in-the-loop"}));
    const Seconds measured = window.state().run()->summary.in_the_loop.at(0).measured;
    window.press(Qt::Key_N, ctrl);
    window.click("send");
    QVERIFY(window.await());
    QCOMPARE(window.state().run()->summary.in_the_loop.at(0).measured, measured);
    window.press(Qt::Key_E, ctrl);
    window.choose(scratch_.path("measured"));
    QTRY_VERIFY_WITH_TIMEOUT(!window.documents().recent().empty(), 60'000);
    QVERIFY(window.await() && test::stream_of(window.run()) == test::contents(scratch_.path("measured/run.msgpack")));
    window.click("hardware-tab");
    window.click("run-kernels");
    QTRY_VERIFY_WITH_TIMEOUT(window.part<QAbstractButton>("run-kernels").isEnabled(), 200'000);
    VERIFY_CONTAINS(window.text("hardware-status"), "over 2 cases");
    const Chart& chart = window.part<ChartWidget>("timings-chart").chart();
    QCOMPARE(chart.series.back().points.at(0).x(), measured.value);
    window.click("calibrate");
    QTRY_VERIFY_WITH_TIMEOUT(window.text("hardware-status").starts_with("Calibrating"), 60'000);
    window.click("stop-measuring");
    QCOMPARE(window.text("hardware-status"), "Cancelled.");
  }

  void remembers_its_layout_and_names_its_controls() {
    QSettings settings(to_qt(scratch_.path("window.ini").string()), QSettings::IniFormat);
    {
      Window window;
      QVERIFY(window.load({.scene = scratch_.write("recent.yaml", "title: Recent\njobs: {runs: 1h}\n").string()}));
      for (const Qt::Key key : {Qt::Key_T, Qt::Key_E, Qt::Key_3}) window.press(key);
      QVERIFY(window.await());
      window.store(settings);
      for (const QWidget* control : window.findChildren<QWidget*>()) {
        const bool is_inner = control->objectName().startsWith("qt_") || control->window() != &window ||
                              control->inherits("QTableCornerButton");
        if ((control->focusPolicy() & Qt::TabFocus) != 0 && !is_inner)
          QVERIFY2(!control->accessibleName().isEmpty(),
                   qPrintable(control->objectName() + control->metaObject()->className()));
      }
      window.press(Qt::Key_Question);
      QString listed;
      for (const QLabel* column : window.part("keys").findChildren<QLabel*>()) listed += column->text();
      QSet<QKeySequence> keys;
      for (const QAction* action : window.actions()) {
        if (action->shortcut().isEmpty()) continue;
        QVERIFY2(!keys.contains(action->shortcut()), qPrintable(action->text()));
        keys << action->shortcut();
        VERIFY_CONTAINS(listed.toStdString(), '>' + action->shortcut().toString().toStdString() + '&');
      }
    }
    Window window;
    window.restore(settings);
    QVERIFY(window.state().theme().look.dark);
    QCOMPARE(window.workspace().shown_at(Workspace::Place::Centre), "charts");
    QCOMPARE(window.workspace().shown_at(Workspace::Place::Side), "what-if");
    auto* const recent = window.findChild<QMenu*>("recent");
    recent->popup({});
    QTest::mouseClick(recent, Qt::LeftButton, {}, recent->actionGeometry(recent->actions().at(0)).center());
    QVERIFY(window.await());
    QCOMPARE(window.run().title, "Recent");
  }

  void a_damaged_run_is_refused_or_drawn() {
    const std::string sound = test::saved_run(scratch_, {"run", scratch_.write("varied.yaml", test::varied_scene)});
    Window window;
    QVERIFY(window.load({.scene = scratch_.path("check")}));
    const Run run = window.run();
    scratch_.write("check/run.msgpack", sound.substr(0, sound.size() / 2));
    QVERIFY(!window.load({.scene = scratch_.path("check")}));
    VERIFY_CONTAINS(window.text("banner-text"), "it is cut short");

    // Drawing them all would take a minute.
    int count = 0, drawn = 0;
    test::for_each_damaged_stream(run, [&](const std::string& stream) {
      if (++count % 19 != 0) return;
      scratch_.write("check/run.msgpack", stream);
      if (!window.load({.scene = scratch_.path("check")})) return;
      window.pause_at(minute * 2);
      for (const char* view : {"timeline", "charts", "jobs", "cluster"}) {
        window.workspace().show_part(view);
        settle(window);
      }
      ++drawn;
    });
    QVERIFY(drawn > 5);
  }
};

QTEST_MAIN(SessionTest)
#include "session_test.moc"
