#include <QClipboard>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QMessageBox>
#include <QTableView>
#include <QTextBrowser>
#include <csignal>

#include <nlohmann/json.hpp>

#include "app/gui/charts/chart_widget.hpp"
#include "app/gui/cluster/cluster_view.hpp"
#include "app/gui/window/documents.hpp"
#include "model/base/quantity_text.hpp"
#include "model/commands/command_line.hpp"
#include "tests/support/damaged_runs.hpp"
#include "tests/support/playing.hpp"
#include "tests/support/twinrack_process.hpp"
#include "tests/support/window.hpp"

using namespace twinrack;
using namespace twinrack::gui;

namespace {

constexpr Qt::KeyboardModifier ctrl = Qt::ControlModifier;

/// The third job is short of memory, not of CPUs.
constexpr std::string_view small_log =
    "JobID|JobName|User|Submit|Start|End|Timelimit|NCPUS|NNodes|ReqMem|State\n"
    "101|big|ann|2027-02-01T10:00:00|2027-02-01T10:00:00|2027-02-01T12:00:00|03:00:00|2|1|14G|COMPLETED\n"
    "102|tiny|bob|2027-02-01T10:05:00|2027-02-01T10:05:00|2027-02-01T10:15:00|01:00:00|1|1|1G|COMPLETED\n"
    "103|<b>late</b>|bob|2027-02-01T10:30:00|2027-02-01T12:00:00|2027-02-01T13:00:00|02:00:00|2|1|8G|COMPLETED\n";
constexpr std::string_view small_conf =
    "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core_Memory\nNodeName=c1 CPUs=8 RealMemory=16000\n"
    "PartitionName=all Nodes=c1 Default=YES\n";

struct Window : test::Window {
  using test::Window::Window;
  std::string inspector() const { return part<QTextBrowser>("inspector-page").toPlainText().toStdString(); }
  bool open_bundled(const char* name) {
    press(Qt::Key_G, ctrl);
    click(name);
    return await();
  }
};

}  // namespace

class JourneysTest : public QObject {
  Q_OBJECT

  test::Scratch scratch_;

  nlohmann::json json_of(std::vector<std::string> arguments) const {
    arguments.emplace_back("--json");
    return nlohmann::json::parse(test::run_twinrack(scratch_.path(), arguments).out);
  }
  std::string copied_run(Window& window) const {
    window.press(Qt::Key_C, ctrl | Qt::ShiftModifier);
    const Words words = split_words(QApplication::clipboard()->text().toStdString());
    return test::saved_run(scratch_, {words.begin() + 1, words.end()});
  }

private Q_SLOTS:
  void opens_a_log_and_finds_why_a_job_waited() {
    Window window;
    window.drop({scratch_.write("slurm.conf", small_conf)});
    QVERIFY(window.await());
    window.press(Qt::Key_O, ctrl);
    window.choose(scratch_.write("jobs.txt", small_log));
    QVERIFY(window.await());
    QCOMPARE(window.run().title, "jobs.txt");
    QVERIFY(test::stream_of(window.run()) ==
            test::saved_run(scratch_, {"run", "--platform", "slurm.conf", "--workload", "jobs.txt"}));

    window.click("jobs-tab");
    window.type("filter", "late");
    QVERIFY(window.await());
    window.click(*window.part<QTableView>("jobs").viewport(), {30, 10});
    QVERIFY(window.await());
    QCOMPARE(window.text("inspector-title"), "Job 103 <b>late</b>");
    VERIFY_CONTAINS(window.inspector(), "waited 1 h 30 min for memory");
    const nlohmann::json answer = json_of({"explain", "check", "103"})["attempts"][0];
    VERIFY_CONTAINS(window.inspector(), answer["summary"].get<std::string>());
    VERIFY_CONTAINS(window.inspector(), answer["stretches"][0]["causes"][0]["text"].get<std::string>());
  }

  void adds_four_nodes_and_compares() {
    Window window;
    QVERIFY(window.load({}));
    window.click("what-if-tab");
    QVERIFY(window.await());
    for (int more = 0; more < 4; ++more) QTest::keyClick(&window.part("nodes.n.count"), Qt::Key_Up);
    QVERIFY(window.session().busy());
    QVERIFY(window.await());
    QCOMPARE(window.part<ClusterView>().picture().frame.nodes.size(), 29U);
    QCOMPARE(window.text("changes"), "n: Nodes 20 → 24");
    QVERIFY(test::stream_of(window.run()) == test::saved_run(scratch_, {"run", "--set", "nodes.n.count=24"}));
    QVERIFY(test::stream_of(window.run()) == copied_run(window));
    for (const nlohmann::json& summary : {json_of({"run"}), json_of({"run", "--set", "nodes.n.count=24"})})
      VERIFY_CONTAINS(window.text("what-if-figures"), format_duration({summary["mean_wait_s"]}));

    window.click("compare-tab");
    QVERIFY(window.await());
    const Chart& queue = window.part<ChartWidget>("queue").chart();
    QVERIFY(queue.series.at(0).name == "Baseline" && queue.series.at(1).name == "What if");
    QVERIFY(queue.series[0].points != queue.series[1].points);
    VERIFY_CONTAINS(window.text("verdict"), "wait less");
    window.press(Qt::Key_Z, ctrl);
    QVERIFY(window.await());
    QCOMPARE(window.part<QDoubleSpinBox>("nodes.n.count").value(), 20);
    QVERIFY(!window.state().baseline() && !window.session().has_unsaved_edits());
  }

  void fails_a_node_sees_its_job_requeued_and_undoes() {
    Window window;
    QVERIFY(window.load({.scene = "backfill"}));
    const std::string before = test::stream_of(window.run());
    window.pause_at(minute * 10);
    window.click_node("n1");
    window.click("fail-button");
    QVERIFY(window.await());
    const std::string after =
        test::saved_run(scratch_, {"run", "backfill", "--set",
                                   "events.+={at: 10min, do: scontrol update NodeName=n1 State=DOWN Reason=failure}"});
    QVERIFY(test::stream_of(window.run()) == after);
    QCOMPARE(window.state().now(), minute * 10);
    VERIFY_CONTAINS(window.text("inspector-status"), "DOWN");
    QCOMPARE(test::attempt_named(window.run(), "first").state, JobState::NodeFail);
    const Picture shown = window.part<ClusterView>().picture();
    const auto row = std::ranges::find(shown.frame.rows, 2,
                                       [&](const QueueRow& r) { return shown.playback.attempt(r.attempt).number; });
    QVERIFY(row != shown.frame.rows.end());
    window.click(window.part<ClusterView>(), shown.layout.queue_row(row->place).center());
    QCOMPARE(window.text("inspector-title"), "Job 1 first, attempt 2");

    window.press(Qt::Key_Z, ctrl);
    QVERIFY(window.await() && test::stream_of(window.run()) == before);
    VERIFY_CONTAINS(window.text("inspector-status"), "RUNNING on n[1-2]");
    window.press(Qt::Key_Z, ctrl | Qt::ShiftModifier);
    QVERIFY(window.await() && test::stream_of(window.run()) == after);
  }

  void submits_holds_cancels_drains_and_reserves() {
    Window window;
    QVERIFY(window.load({.scene = "backfill"}));
    window.pause_at(minute * 10);
    window.press(Qt::Key_N, ctrl);
    window.type("limit", "soon");
    QVERIFY(!window.part<QAbstractButton>("send").isEnabled());
    window.type("limit", "40min");
    window.type("nodes", "2");
    window.type("job-name", "it's {mine}");
    window.click("send");
    QVERIFY(window.await());
    QCOMPARE(window.text("inspector-title"), "Job 5 it's {mine}");
    window.click("hold-button");
    QVERIFY(window.await());
    VERIFY_CONTAINS(window.text("inspector-status"), "JobHeldAdmin");
    window.pause_at(minute * 20);
    window.press(Qt::Key_Delete);
    QVERIFY(window.await());
    const Attempt& mine = test::attempt_named(window.run(), "it's {mine}");
    QVERIFY(mine.state == JobState::Cancelled && mine.end == minute * 20 && mine.time_limit == minute * 40 &&
            mine.tres.nodes == 2);

    window.drop({scratch_.write("job.sh", "#!/bin/sh\n#SBATCH -J scripted -t 45\ntouch ran\n")});
    QVERIFY(window.await());
    window.click("send");
    QVERIFY(window.await());
    QCOMPARE(test::attempt_named(window.run(), "scripted").time_limit, minute * 45);

    window.click_node("n4");
    window.click("drain-button");
    QVERIFY(window.await());
    window.press(Qt::Key_R);
    window.type("nodes", "n9");
    QVERIFY(!window.part<QAbstractButton>("send").isEnabled());
    window.type("nodes", "n[1-2]");
    window.click("send");
    QVERIFY(window.await());
    QCOMPARE(window.run().history.outages.at(0).health, NodeHealth::Drained);
    QCOMPARE(window.run().history.reservations.at(0).when.from, minute * 20 + hour * 2);
    QVERIFY(test::stream_of(window.run()) == copied_run(window));
  }

  void saves_and_reopens() {
    std::string edited;
    {
      Window window;
      QVERIFY(window.load({.scene = "backfill"}));
      window.pause_at(minute * 10);
      window.press(Qt::Key_E);
      QVERIFY(window.await());
      window.enter("nodes.n.count", "6");
      QVERIFY(window.await());
      // The baseline has no such node.
      window.click_node("n6");
      window.press(Qt::Key_X);
      QVERIFY(window.await());
      QCOMPARE(window.run().history.outages.size(), 1U);
      edited = test::stream_of(window.run());

      window.close();
      window.answer(QMessageBox::Cancel);
      QVERIFY(window.await() && window.isVisible() && window.isWindowModified());
      window.close();
      window.answer(QMessageBox::Save);
      window.choose(scratch_.path("saved.yaml"));
      QTRY_VERIFY(!window.isVisible());
    }
    QVERIFY(test::saved_run(scratch_, {"run", "saved.yaml"}) == edited);
    Window window;
    window.drop({scratch_.path("saved.yaml")});
    QVERIFY(window.await() && test::stream_of(window.run()) == edited);

    // Saved over itself, an edit must count once.
    window.press(Qt::Key_N, ctrl);
    window.click("send");
    QVERIFY(window.await());
    edited = test::stream_of(window.run());
    window.session().save(to_qt(scratch_.path("saved.yaml").string()));
    QVERIFY(window.await() && test::stream_of(window.run()) == edited && !window.isWindowModified());
    window.session().save(to_qt(scratch_.write("mine.yaml", "title: by hand\n").string()));
    QVERIFY(!window.await());
    QCOMPARE(test::contents(scratch_.path("mine.yaml")), "title: by hand\n");
  }

  void runs_a_then_b_then_a() {
    Window window;
    QVERIFY(window.await() && window.open_bundled("neighbours"));
    const std::string first = test::stream_of(window.run());
    QVERIFY(window.open_bundled("maintenance") &&
            test::stream_of(window.run()) == test::saved_run(scratch_, {"run", "maintenance"}));
    QVERIFY(window.open_bundled("neighbours") && test::stream_of(window.run()) == first);
    QVERIFY(first == test::saved_run(scratch_, {"run", "neighbours"}));
  }

  // Until the event loop runs, nothing empties the worker's pipe, so it cannot finish first.
  void goes_on_after_its_worker_is_killed() {
    Window window;
    QVERIFY(window.load({}));
    window.press(Qt::Key_E);
    QVERIFY(window.await());
    window.enter("nodes.n.count", "21");
    QCOMPARE(::kill(static_cast<pid_t>(window.session().worker_ids().at(0)), SIGKILL), 0);
    QVERIFY(!window.await());
    VERIFY_CONTAINS(window.text("banner-text"), "stopped before it finished");
    QCOMPARE(window.part<ClusterView>().picture().frame.nodes.size(), 25U);
    QCOMPARE(window.text("changes"), "n: Nodes 20 → 21");
    window.press(Qt::Key_R, ctrl);
    QVERIFY(window.await() &&
            test::stream_of(window.run()) == test::saved_run(scratch_, {"run", "--set", "nodes.n.count=21"}));
    QVERIFY(!window.findChild<QWidget*>("banner")->isVisible());
  }
};

QTEST_MAIN(JourneysTest)
#include "journeys_test.moc"
