#include <QComboBox>
#include <QMenu>
#include <QProgressBar>
#include <QTableWidget>
#include <QToolButton>
#include <csignal>

#include "app/gui/studies/drawing_view.hpp"
#include "app/gui/studies/studies_view.hpp"
#include "model/formats/bundled.hpp"
#include "tests/support/window.hpp"

using namespace twinrack;
using namespace twinrack::gui;

namespace {

/// Four jobs of an hour that each fill a node: on one node they wait 90 minutes on average, on two 30, on four not at
/// all.
constexpr std::string_view scene = R"(platform: {nodes: {n: {count: 1, cores: 4, memory: 8GB}}}
jobs: [{name: "<b>bold</b>", user: alice, sbatch: -n 4 -t 70 --array 1-4, runs: 1h}]
)";

struct StudiesWindow : test::Window {
  explicit StudiesWindow(const test::Scratch& scratch) {
    if (!load({.scene = scratch.write("scene.yaml", scene)})) qFatal("the scene did not open");
    state().set_playing(false);
    for (QToolButton* const tab : findChildren<QToolButton*>()) {
      if (tab->text() == "Studies") QTest::mouseClick(tab, Qt::LeftButton);
    }
    await();
  }

  /// Clicks an entry of a button's menu.
  void pick(const char* button, const QString& entry) {
    QMenu* const menu = part<QToolButton>(button).menu();
    menu->popup({});
    for (QAction* const action : menu->actions()) {
      if (action->text().startsWith(entry))
        return QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
    }
    qFatal("the menu has no entry '%s'", qPrintable(entry));
  }
  void open_study(const std::filesystem::path& file) {
    pick("study-open", "A study file");
    choose(file);
  }
  bool is_running() const { return part<QAbstractButton>("study-run").text() == "Cancel"; }
  bool finish() {
    return QTest::qWaitFor([&] { return !is_running(); }, 120'000) && await();
  }
  std::string charts() const {
    std::string titles;
    for (const DrawingView* const view : findChildren<DrawingView*>()) titles += view->chart().title + '\n';
    return titles;
  }
};

}  // namespace

class StudiesTest : public QObject {
  Q_OBJECT

  test::Scratch scratch_;

private Q_SLOTS:
  void initTestCase() { qputenv("XDG_CACHE_HOME", scratch_.path("cache").c_str()); }

  void diagnoses_the_open_run_and_saves_its_report() {
    StudiesWindow window(scratch_);
    QVERIFY(window.finish());
    QCOMPARE(window.text("headline"), "CPUs are the bottleneck.");
    VERIFY_CONTAINS(window.charts(), "Why did cores stand idle?");
    for (const QLabel* const label : window.part("report-page").findChildren<QLabel*>())
      QCOMPARE(label->textFormat(), Qt::PlainText);

    window.pick("study-save", "Without names");
    window.choose(scratch_.path("report.html"));
    QVERIFY(window.await());
    const std::string html = test::contents(scratch_.path("report.html"));
    VERIFY_CONTAINS(html, "CPUs are the bottleneck.");
    QVERIFY(html.find("alice") == std::string::npos);

    window.session().suppose("more", {{.label = "four nodes", .settings = {"nodes.n.count=4"}}});
    QVERIFY(window.await());
    window.workspace().show_part("studies");
    QVERIFY(window.finish());
    QCOMPARE(window.text("headline"), "Nothing is a bottleneck.");
  }

  void runs_a_sweep_and_opens_a_variant() {
    StudiesWindow window(scratch_);
    window.open_study(scratch_.write("sweep.yaml", "scene: scene.yaml\nreplicas: 3\nvary: {nodes.n.count: [1, 2, 4]}"));
    QVERIFY(window.finish());
    VERIFY_CONTAINS(window.text("headline"), "2 better");
    VERIFY_CONTAINS(window.charts(), "How does the wait follow nodes.n.count?");
    const QTableWidget& table = *window.part("report-page").findChild<QTableWidget*>();
    QCOMPARE(table.item(0, 2)->text(), "1 h 30 min");
    QCOMPARE(table.item(2, 2)->text(), "30 min");

    window.pick("study-variants", "nodes.n.count=4");
    QVERIFY(window.await());
    QCOMPARE(window.state().playback()->capacity().nodes, 4);
    QVERIFY(window.state().baseline() != nullptr);
  }

  void runs_a_plan() {
    StudiesWindow window(scratch_);
    window.open_study(scratch_.write("plan.yaml", R"(scene: scene.yaml
replicas: 2
targets: [mean wait under 40 min]
prices: {items: {node: {price: 4000, nodes: n, most: 3}}})"));
    QVERIFY(window.finish());
    VERIFY_CONTAINS(window.text("headline"), "Buy 1 x node");
    VERIFY_CONTAINS(window.charts(), "What does more money buy?");
  }

  void puts_error_bars_on_the_what_if() {
    StudiesWindow window(scratch_);
    QTest::keyClick(&window.part("study-choice"), Qt::Key_Down);
    window.click("study-run");
    VERIFY_CONTAINS(window.text("study-status"), "no what-if yet");
    window.session().suppose("more", {{.label = "two nodes", .settings = {"nodes.n.count=2"}}});
    QVERIFY(window.await());
    window.workspace().show_part("studies");
    window.click("study-run");
    QVERIFY(window.finish());
    VERIFY_CONTAINS(window.text("headline"), "Better");
  }

  void shows_progress_and_can_be_cancelled() {
    StudiesWindow window(scratch_);
    auto& choices = window.part<QComboBox>("study-choice");
    QCOMPARE(choices.count(), 2 + std::ssize(bundled_names(Bundled::Study)));
    for (int i = 1; i < choices.count(); ++i) QTest::keyClick(&choices, Qt::Key_Down);
    window.enter("study-replicas", "900");
    window.click("study-run");
    QVERIFY(QTest::qWaitFor(
        [&] { return !window.is_running() || window.part<QProgressBar>("study-progress").value() > 0; }, 120'000));
    VERIFY_CONTAINS(window.text("study-status"), "simulations");
    const auto process = static_cast<pid_t>(window.part<StudiesView>().process_id());
    QVERIFY(process > 0);
    window.click("study-run");
    QVERIFY(!window.is_running());
    QTRY_VERIFY(::kill(process, 0) != 0);
    VERIFY_CONTAINS(window.text("study-status"), "Cancelled");
  }

  void says_what_is_wrong_with_a_study() {
    StudiesWindow window(scratch_);
    window.open_study(scratch_.write("typo.yaml", "scene: scene.yaml\nvarry: {nodes.n.count: [1]}"));
    QVERIFY(window.finish());
    VERIFY_CONTAINS(window.text("study-status"), "typo.yaml:2");
    window.open_study(scratch_.write("aimless.yaml", "scene: scene.yaml"));
    QVERIFY(window.finish());
    VERIFY_CONTAINS(window.text("study-status"), "needs `targets`");
  }
};

QTEST_MAIN(StudiesTest)
#include "studies_test.moc"
