#include "tests/support/window.hpp"

#include <QAbstractItemModelTester>
#include <QHeaderView>
#include <QImage>
#include <QProcess>
#include <QSlider>
#include <QTableView>
#include <algorithm>
#include <set>

#include "app/gui/cluster/cluster_view.hpp"
#include "app/gui/jobs/jobs_model.hpp"
#include "app/gui/timeline/timeline_view.hpp"
#include "model/base/hostlist.hpp"
#include "tests/support/jobs_csv.hpp"
#include "tests/support/twinrack_process.hpp"

using namespace twinrack;
using namespace twinrack::gui;

namespace {

using Row = test::JobRow;

struct Window : test::Window {
  using test::Window::Window;
  ClusterView& cluster() const { return part<ClusterView>(); }
  std::string hover(QPointF at) {
    point(cluster(), at);
    return cluster().hover_text().toStdString();
  }
};

/// Runs twinrack-gui with no environment variable at all.
test::Finished run_program(const test::Scratch& folder, const QStringList& arguments) {
  QProcess process;
  process.setWorkingDirectory(to_qt(folder.path().string()));
  process.start("env", QStringList{"-i"} << to_qt((test::bin_dir() / "twinrack-gui").string()) << arguments);
  const bool exited = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
  return {exited ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
          process.readAllStandardError().toStdString()};
}

// From the site's hardware pages.
constexpr int phoebe_nodes = 25;

}  // namespace

class WindowTest : public QObject {
  Q_OBJECT

  test::Scratch scratch_;
  std::vector<Row> jobs_;

private Q_SLOTS:
  void initTestCase() {
    QCOMPARE(test::run_twinrack(scratch_.path(), {"run", "--out", "week"}).status, 0);
    jobs_ = test::read_job_rows(scratch_.path("week/jobs.csv"));
    QVERIFY(jobs_.size() > 100);
  }

  void opens_playing_and_obeys_the_controls() {
    Window window;
    QVERIFY(window.load({}));
    ViewState& state = window.state();
    QTRY_VERIFY(state.now() > Seconds{});
    window.press(Qt::Key_Space);
    const Seconds paused = state.now();
    QTest::qWait(60);
    QCOMPARE(state.now(), paused);
    window.click("play");
    QTRY_VERIFY(state.now() > paused);
    window.click("play");
    window.click("start");
    QCOMPARE(window.text("clock"), "Mon 08:00");

    std::set<double> events;
    for (const Row& job : jobs_) events.insert({job.submit, job.start, job.end});
    for (int i = 0; i < 20; ++i) {
      const double expected = *events.upper_bound(state.now().value + 1e-5);
      i % 2 == 0 ? window.click("next") : window.press(Qt::Key_N);
      QVERIFY(std::abs(state.now().value - expected) < 1e-5);
    }
    window.pause_at(day + hour * 6 + minute * 32);
    QCOMPARE(window.text("clock"), "Tue 14:32");

    auto* const speed = window.findChild<QSlider*>("speed");
    QTest::mouseClick(speed, Qt::LeftButton, {}, {1, speed->height() / 2});
    QCOMPARE(window.text("speed-label"), "real time");
    window.press(Qt::Key_Plus);
    QCOMPARE(state.speed().per_second, Seconds{5});
    QTest::mouseClick(window.findChild<QSlider*>("scrubber"), Qt::LeftButton);
    QVERIFY(std::abs(state.now() / state.playback()->run().end - 0.5) < 0.01);
  }

  void shows_the_jobs_of_jobs_csv() {
    Window window;
    QVERIFY(window.load({}));
    for (const Seconds now : {day * 2, hour * 5, day * 4.3, day}) {
      window.pause_at(now);
      const Picture shown = window.cluster().picture();
      QCOMPARE(std::ssize(shown.frame.nodes), phoebe_nodes);
      const auto running = std::ranges::count_if(jobs_, [&](const Row& job) { return job.runs_at(now); });
      const auto pending = std::ranges::count_if(jobs_, [&](const Row& job) { return job.waits_at(now); });
      QVERIFY(running > 0);
      QCOMPARE(shown.frame.running, running);
      QCOMPARE(shown.frame.pending, pending);
      QTRY_COMPARE(window.cluster().accessibleDescription().remove(','),
                   QString("25 nodes: %1 running %2 pending 0 suspended").arg(running).arg(pending));

      std::set<std::pair<std::string, std::string>> expected, drawn;
      for (const Row& job : jobs_) {
        if (!job.runs_at(now)) continue;
        for (const std::string& node : expand_hostlist(job.cells.at("nodes")))
          expected.emplace(node, job.cells.at("job_id"));
      }
      for (NodeId node = 0; node < phoebe_nodes; ++node) {
        for (const Holding& holding : shown.frame.holdings(node)) {
          drawn.emplace(shown.cluster().nodes[node].name, to_string(shown.playback.attempt(holding.attempt).id));
        }
      }
      QVERIFY(drawn == expected);
    }
  }

  void the_timeline_shows_jobs_plans_and_closures() {
    Window window;
    QVERIFY(window.load({.scene = "backfill"}));
    window.pause_at(minute * 10);
    window.press(Qt::Key_2);
    QVERIFY(window.await());
    auto& timeline = window.part<TimelineView>();
    const auto spot = [&](Seconds moment, double row) {
      return timeline.visible_part().rect({moment, moment}, row, row).center();
    };
    const auto hover = [&](Seconds moment, double row) {
      window.point(timeline, spot(moment, row));
      return timeline.hover_text().toStdString();
    };
    // `first` holds n1 and n2 with a limit of an hour, so `wide` is planned for then.
    QCOMPARE(timeline.grab().toImage().pixelColor(spot(minute * 5, 0.2).toPoint()),
             window.state().theme().owners[window.state().owners().slot_of(0)]);
    VERIFY_CONTAINS(hover(minute * 5, 1.5), "Job 1 first");
    VERIFY_CONTAINS(hover(minute * 5, 3.5), "0 jobs");
    VERIFY_CONTAINS(hover(minute * 70, 3.5), "Planned for Mon 01:00");
    window.click(timeline, spot(minute * 70, 3.5));
    QCOMPARE(window.text("inspector-title"), "Job 2 wide");

    QVERIFY(window.load({.scene = "maintenance"}));
    window.pause_at(hour * 7);
    QVERIFY(window.await());
    VERIFY_CONTAINS(hover(minute * 60, 0.5), "DOWN since Mon 08:30: memory");
    VERIFY_CONTAINS(hover(hour * 5, 2.5), "Reserved for upgrade");
    const QImage image = timeline.grab().toImage();
    const auto* const pixels = reinterpret_cast<const QRgb*>(image.constBits());
    for (const QColor& colour : {window.state().theme().down, window.state().theme().reserved})
      QVERIFY(std::count(pixels, pixels + image.sizeInBytes() / 4, colour.rgb()) > 1'000);
  }

  void the_table_sorts_and_filters() {
    Window window;
    QVERIFY(window.load({}));
    window.press(Qt::Key_F, Qt::ControlModifier);
    QAbstractItemModel& model = *window.part<QTableView>("jobs").model();
    const QAbstractItemModelTester tester(&model);
    QTRY_COMPARE(model.rowCount(), std::ssize(jobs_));
    // Typing must not set off the keys of the window.
    QTest::keyClicks(QApplication::focusWidget(), "Rocky10 fail");
    QVERIFY(window.await());
    std::vector<Row> found = jobs_;
    std::erase_if(found, [](const Row& job) {
      return job.cells.at("partition") != "rocky10" || job.cells.at("state") != "FAILED";
    });
    QVERIFY(found.size() > 1);
    QCOMPARE(model.rowCount(), std::ssize(found));
    QHeaderView& header = *window.part<QTableView>("jobs").horizontalHeader();
    for (int twice = 0; twice < 2; ++twice)
      window.click(*header.viewport(), {header.sectionViewportPosition(JobsModel::Wait) + 20.0, 5});
    QVERIFY(window.await());
    const Row longest = std::ranges::max(found, {}, [](const Row& job) { return job.start - job.submit; });
    QCOMPARE(model.index(0, JobsModel::Id).data().toString().toStdString(), longest.cells.at("job_id"));
  }

  void a_busy_node_has_its_jobs_colour() {
    Window window;
    QVERIFY(window.load({}));
    const Seconds now = day * 2;
    window.pause_at(now);
    window.state().set_speed_index(0);
    const auto whole = std::ranges::find_if(jobs_, [&](const Row& job) {
      const std::string& nodes = job.cells.at("nodes");
      return job.runs_at(now) && nodes[0] == 'n' && job.number("core_used_s") > 0.9 * 64 * (job.end - job.start) &&
             job.number("cpus") == 128.0 * static_cast<double>(expand_hostlist(nodes).size());
    });
    QVERIFY(whole != jobs_.end());
    const Picture shown = window.cluster().picture();
    const NodeId node = *shown.cluster().find_node(expand_hostlist(whole->cells.at("nodes")).front());
    const QPoint core = shown.face(node).cores.cell(0).center().toPoint();
    const std::vector<std::string>& key = shown.owners.labels();
    const auto slot = std::min(std::ranges::find(key, whole->cells.at("account")) - key.begin(), std::ssize(key) - 1);
    const auto pixel = [&] { return window.cluster().grab().toImage().pixelColor(core); };
    QCOMPARE(pixel(), window.state().theme().owners.at(slot));
    VERIFY_CONTAINS(window.hover(core), "Job " + whole->cells.at("job_id") + " ");
    VERIFY_CONTAINS(window.hover(core), "64 of 64 cores");
    window.press(Qt::Key_End);
    QCOMPARE(pixel(), window.state().theme().empty);
  }

  void a_backfilled_job_overtakes_and_the_others_say_why_they_wait() {
    Window window;
    QVERIFY(window.load({scene_with_backfill()}));
    window.state().set_speed_index(2);
    window.pause_at({195});
    const auto overtaking = [&] {
      const Picture shown = window.cluster().picture();
      const auto flight = std::ranges::find(shown.frame.flights, true, &Flight::backfilled);
      return flight == shown.frame.flights.end() ? QPointF() : flight_position(shown, *flight);
    };
    VERIFY_CONTAINS(window.hover(overtaking()), "Job 3 <b>quick</b>");
    window.pause_at(Seconds{199.999});
    QVERIFY(window.cluster().picture().layout.node_cell(1).contains(overtaking()));

    window.pause_at({250});
    const QPointF head = window.cluster().picture().layout.queue_row(0).center();
    VERIFY_CONTAINS(window.hover(head), "Job 2 wide");
    VERIFY_CONTAINS(window.hover(head), "Resources: ");
    QTest::mouseClick(&window.cluster(), Qt::LeftButton, {}, head.toPoint());
    QCOMPARE(window.state().selected_job(), 1);
    window.press(Qt::Key_Escape);
    QCOMPARE(window.state().selected_job(), no_attempt);
  }

  void each_login_node_has_its_own_load() {
    Window window;
    QVERIFY(window.load({.scene = scratch_.write("logins.yaml", R"(
platform: sasquatch
jobs: [{on: interactive-1, work: {cpu: 4h, threads: 4}}]
)")}));
    window.pause_at(minute);
    const Picture shown = window.cluster().picture();
    const int host = shown.cluster().find_login("interactive-1").value_or(0);
    QCOMPARE(shown.frame.logins.at(0).programs, 0);
    QCOMPARE(shown.frame.logins.at(host).programs, 1);
    QVERIFY(std::abs(shown.frame.logins.at(host).busy_cores - 4) < 0.01);
    VERIFY_CONTAINS(window.hover(shown.layout.login_row(host).center()), "interactive-1: 1 program on 64 cores");
  }

  void a_very_deep_queue_is_counted_off_the_interface_thread() {
    Window window;
    QVERIFY(window.load({.scene = scratch_.write("deep.yaml", R"(
policy: fcfs
platform: {nodes: {n: {count: 1, cores: 1, memory: 1GB}}, slurm: {MaxArraySize: 40001}}
jobs: [{sbatch: --array=1-40000, runs: 100s}]
)")}));
    for (const int done : {10'000, 100, 39'000}) {
      window.pause_at({100.0 * done + 50});
      QVERIFY(window.await());
      QCOMPARE(window.cluster().picture().frame.pending, 40'000 - done - 1);
    }
  }

  void takes_a_screenshot_without_a_display() {
    const test::Finished light = run_program(scratch_, {"--at", "2d", "--screenshot", "shot.png"});
    QCOMPARE(light.err, "");
    QCOMPARE(light.status, 0);
    const QString file = to_qt(scratch_.path("shot.png").string());
    const QImage image(file);
    QCOMPARE(image.size(), QSize(1366, 768));
    const auto* const pixels = reinterpret_cast<const QRgb*>(image.constBits());
    QVERIFY(std::count(pixels, pixels + image.sizeInBytes() / 4, make_theme({}, 13).owners[0].rgb()) > 2'000);
    QCOMPARE(run_program(scratch_, {"week", "--at", "2027-01-06T08:00", "--screenshot", "shot.png"}).status, 0);
    QVERIFY(QImage(file) == image);

    const QStringList options{"--theme=dark", "--size=1920x1080", "--view=charts", "--seed=2", "--screenshot=shot.png"};
    QCOMPARE(run_program(scratch_, options).status, 0);
    QCOMPARE(QImage(file).size(), QSize(1920, 1080));
    QCOMPARE(QImage(file).pixelColor(1, 1000), make_theme({.dark = true}, 13).page);
  }

  void refuses_bad_input_data() {
    QTest::addColumn<QString>("arguments");
    QTest::addColumn<QString>("message");
    QTest::newRow("no display") << "--at 2d"
                                << "there is no display";
    QTest::newRow("view") << "--view map --screenshot a.png"
                          << "choose one of cluster, timeline";
    QTest::newRow("time") << "--at 12"
                          << "with its unit";
    QTest::newRow("size") << "--size 99999x99999"
                          << "--size is";
    QTest::newRow("option") << "--screnshot a.png"
                            << "did you mean 'screenshot'";
    QTest::newRow("scene") << "no-such-scene --screenshot a.png"
                           << "no-such-scene";
    QTest::newRow("passed on") << "--policy best --screenshot a.png"
                               << "no policy 'best'";
    QTest::newRow("folder") << "--screenshot nowhere/a.png"
                            << "folder is missing";
    QTest::newRow("not ours") << "--screenshot photo.png"
                              << "not replaced";
  }
  void refuses_bad_input() {
    QFETCH(QString, arguments);
    QFETCH(QString, message);
    scratch_.write("photo.png", "mine");
    const test::Finished result = run_program(scratch_, arguments.split(' '));
    VERIFY_CONTAINS(result.err, message.toStdString());
    QCOMPARE(result.status, 2);
    QVERIFY(!std::filesystem::exists(scratch_.path("a.png")));
    QCOMPARE(test::contents(scratch_.path("photo.png")), "mine");
  }

private:
  /// Under EASY, job 3 starts the moment it is submitted, ahead of job 2.
  std::string scene_with_backfill() const {
    return scratch_
        .write("overtake.yaml", R"(
policy: easy
platform:
  nodes: {n: {count: 2, cores: 1, memory: 1GB}}
  partitions: {main: {nodes: n, default: yes}}
jobs:
  - {name: first, at: 0s, user: alice, sbatch: -N 1 -t 60, runs: 1h}
  - {name: wide, at: 10s, user: alice, sbatch: -N 2 -t 60, runs: 1h}
  - {name: <b>quick</b>, at: 200s, user: bob, sbatch: -N 1 -t 5, runs: 4min}
)")
        .string();
  }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
