#include <QAbstractButton>
#include <QImage>
#include <QLabel>
#include <QMenu>
#include <QProcess>
#include <QSignalSpy>
#include <QSlider>
#include <QTest>
#include <QToolButton>
#include <algorithm>
#include <csignal>
#include <map>
#include <set>

#include <boost/tokenizer.hpp>

#include "app/gui/charts/charts_view.hpp"
#include "app/gui/cluster/cluster_view.hpp"
#include "app/gui/window/main_window.hpp"
#include "model/base/hostlist.hpp"
#include "model/formats/text_file.hpp"
#include "tests/support/twinrack_process.hpp"

using namespace twinrack;
using namespace twinrack::gui;

namespace {

/// A row of jobs.csv: what the command line says happened, to set against what the window shows.
struct Row {
  std::map<std::string, std::string> cells;
  double submit = 0, start = 0, end = 0;

  double number(const char* column) const {
    return cells.at(column).empty() ? never.value : std::stod(cells.at(column));
  }
  bool runs_at(Seconds now) const { return start <= now.value && now.value < end; }
  bool waits_at(Seconds now) const {
    return cells.at("state") != "REJECTED" && submit <= now.value && now.value < std::min(start, end);
  }
};

std::vector<Row> read_jobs(const std::filesystem::path& file) {
  std::vector<std::string> columns;
  std::vector<Row> rows;
  for_each_line(test::contents(file), [&](std::string_view text, int number) {
    const std::string line(text);
    const boost::tokenizer<boost::escaped_list_separator<char>> cells(line);
    if (number == 1) return columns.assign(cells.begin(), cells.end());
    Row& row = rows.emplace_back();
    for (const std::string& cell : cells) row.cells[columns.at(row.cells.size())] = cell;
    row.submit = row.number("submit_s");
    row.start = row.number("start_s");
    row.end = row.number("end_s");
  });
  return rows;
}

struct Window : MainWindow {
  explicit Window(const char* program = "twinrack") : MainWindow(to_qt((test::bin_dir() / program).string())) {
    resize(1366, 768);
    show();
  }

  /// Whether the run arrived.
  bool load(const RunRequest& request) {
    open(request);
    return await();
  }
  bool await() {
    const QSignalSpy arrived(this, &MainWindow::opened);
    const QSignalSpy refused(this, &MainWindow::failed);
    const bool ended = QTest::qWaitFor([&] { return arrived.size() + refused.size() > 0; }, 120'000);
    return ended && !arrived.empty() && QTest::qWaitForWindowActive(this);
  }
  void pause_at(Seconds moment) {
    state().set_playing(false);
    state().seek(moment);
  }
  void press(Qt::Key key) { QTest::keyClick(windowHandle(), key); }
  void click(const char* button) { QTest::mouseClick(findChild<QAbstractButton*>(button), Qt::LeftButton); }
  std::string text(const char* label) const { return findChild<QLabel*>(label)->text().toStdString(); }
  ClusterView& cluster() const { return *findChild<ClusterView*>(); }
  ChartsView& charts() const { return *findChild<ChartsView*>(); }
  std::string hover(QPointF point) {
    QTest::mouseMove(windowHandle(), cluster().mapTo(this, point.toPoint()));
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

bool is_alive(qint64 process) { return ::kill(static_cast<pid_t>(process), 0) == 0; }

// From the site's hardware pages.
constexpr int phoebe_nodes = 25;
constexpr int phoebe_gpus = 16;

}  // namespace

class WindowTest : public QObject {
  Q_OBJECT

  test::Scratch scratch_;
  std::vector<Row> jobs_;

  double held_at(Seconds now, const char* column) const {
    double sum = 0;
    for (const Row& job : jobs_) sum += job.runs_at(now) ? job.number(column) : 0;
    return sum;
  }

private Q_SLOTS:
  void initTestCase() {
    QCOMPARE(test::run_twinrack(scratch_.path(), {"run", "--out", "week"}).status, 0);
    jobs_ = read_jobs(scratch_.path("week/jobs.csv"));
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
    for (const QWidget* control : window.findChild<QWidget*>("bar")->findChildren<QWidget*>()) {
      if (control->focusPolicy() != Qt::NoFocus)
        QVERIFY2(!control->accessibleName().isEmpty(), qPrintable(control->objectName()));
    }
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

  void charts_agree_with_jobs_csv_and_seek() {
    Window window;
    QVERIFY(window.load({}));
    window.pause_at(day * 2);
    const ChartImage& chart = window.charts().utilisation();
    const auto cpus = static_cast<double>(window.state().playback()->capacity().cpus);
    const auto percent = [&](const char* name, const char* column, double all) {
      return QString("%1 %2%").arg(name).arg(100 * held_at(day * 2, column) / all, 0, 'f', 0).toStdString();
    };
    QCOMPARE(window.charts().legend().at(0), percent("CPUs", "cpus", cpus));
    QCOMPARE(window.charts().legend().at(2), percent("GPUs", "gpus", phoebe_gpus));

    const QList<QPointF>& points = std::ranges::find(chart.lines, QString("CPUs"), &ChartImage::Line::name)->points;
    QVERIFY(points.size() > 100 && points.size() <= window.width());
    const double half = (points[1].x() - points[0].x()) / 2;
    const QList<QPointF>& queue = window.charts().queue_length().lines.at(0).points;
    for (int i = 0; i < points.size(); i += 17) {
      const auto part = [&](double from, double to) {
        return std::max(0.0, std::min(to, points[i].x() + half) - std::max(from, points[i].x() - half)) / (2 * half);
      };
      double allocated = 0, waiting = 0;
      for (const Row& job : jobs_) {
        allocated += part(job.start, job.end) * job.number("cpus");
        if (job.waits_at({job.submit})) waiting += part(job.submit, std::min(job.start, job.end));
      }
      QVERIFY(std::abs(points[i].y() - 100 * allocated / cpus) < 0.001);
      QVERIFY(std::abs(queue[i].y() - waiting) < 0.001);
    }

    const Seconds end = window.state().playback()->run().end;
    const auto at = [&](double part) {
      return (chart.plot.center() + QPointF((part - 0.5) * chart.plot.width(), 0)).toPoint();
    };
    QTest::mousePress(&window.charts(), Qt::LeftButton, {}, at(0.75));
    QVERIFY(std::abs(window.state().now() / end - 0.75) < 0.002);
    QTest::mouseMove(&window.charts(), at(0.25));
    QTest::mouseRelease(&window.charts(), Qt::LeftButton, {}, at(0.25));
    QVERIFY(std::abs(window.state().now() / end - 0.25) < 0.002);

    window.click("charts-tab");
    QVERIFY(!window.cluster().isVisible());
    QTRY_VERIFY(window.charts().height() > 600);
  }

  void a_busy_node_has_its_jobs_colour() {
    Window window;
    QVERIFY(window.load({}));
    const Seconds now = day * 2;
    window.pause_at(now);
    window.state().set_speed_index(0);
    const auto whole = std::ranges::find_if(jobs_, [&](const Row& job) {
      const std::string& nodes = job.cells.at("nodes");
      return job.runs_at(now) && nodes[0] == 'n' &&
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

  void opens_a_run_folder_without_a_worker() {
    Window window("no-such-program");
    QVERIFY(window.load({to_qt(scratch_.path("week").string())}));
    QCOMPARE(window.state().playback()->run().history.attempts.size(), jobs_.size());
    QVERIFY(!window.load({}));
    VERIFY_CONTAINS(window.text("detail"), "cannot start");
  }

  void the_menu_opens_a_bundled_scene() {
    Window window;
    QMenu* const menu = window.findChild<QToolButton*>("scene")->menu();
    const QList<QAction*> actions = menu->actions();
    const auto backfill = std::ranges::find(actions, QString("backfill"), &QAction::text);
    QVERIFY(backfill != actions.end());
    menu->popup({});
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*backfill).center());
    QVERIFY(window.await());
    QCOMPARE(window.cluster().picture().frame.nodes.size(), 4U);
  }

  void survives_a_bad_scene() {
    Window window;
    QVERIFY(window.load({}));
    QVERIFY(!window.load({to_qt(scratch_.write("bad.yaml", "title: x\n<b>platfrom: phoebe\n").string())}));
    const QLabel* const message = window.findChild<QLabel*>("detail");
    QVERIFY(message->isVisible() && message->textFormat() == Qt::PlainText);
    VERIFY_CONTAINS(window.text("detail"), "bad.yaml:2");
    VERIFY_CONTAINS(window.text("detail"), "<b>platfrom");
    window.click("back");
    QVERIFY(window.cluster().isVisible());
  }

  // Until the event loop runs, nothing empties the worker's pipe, so in these two tests it cannot finish first.
  void survives_a_killed_worker() {
    Window window;
    window.open({});
    QVERIFY(window.worker_id() > 0);
    QCOMPARE(::kill(static_cast<pid_t>(window.worker_id()), SIGKILL), 0);
    QVERIFY(!window.await());
    VERIFY_CONTAINS(window.text("detail"), "stopped before it finished");
    QVERIFY(QTest::qWaitForWindowActive(&window));
    QTest::keyClick(window.windowHandle(), Qt::Key_R, Qt::ControlModifier);
    QVERIFY(window.await());
  }

  void closing_ends_the_worker() {
    Window window;
    window.open({});
    const qint64 worker = window.worker_id();
    QVERIFY(worker > 0 && is_alive(worker));
    window.close();
    QVERIFY(!is_alive(worker));
  }

  void takes_a_screenshot_without_a_display() {
    const test::Finished light = run_program(scratch_, {"--at", "2d", "--screenshot", "shot.png"});
    QCOMPARE(light.err, "");
    QCOMPARE(light.status, 0);
    const QString file = to_qt(scratch_.path("shot.png").string());
    const QImage image(file);
    QCOMPARE(image.size(), QSize(1366, 768));
    const auto* const pixels = reinterpret_cast<const QRgb*>(image.constBits());
    QVERIFY(std::count(pixels, pixels + image.sizeInBytes() / 4, make_theme(false, 13).owners[0].rgb()) > 2'000);
    QCOMPARE(run_program(scratch_, {"week", "--at", "2027-01-06T08:00", "--screenshot", "shot.png"}).status, 0);
    QVERIFY(QImage(file) == image);

    const QStringList options{"--theme=dark", "--size=1920x1080", "--view=charts", "--seed=2", "--screenshot=shot.png"};
    QCOMPARE(run_program(scratch_, options).status, 0);
    QCOMPARE(QImage(file).size(), QSize(1920, 1080));
    QCOMPARE(QImage(file).pixelColor(1, 1000), make_theme(true, 13).page);
  }

  void refuses_bad_input_data() {
    QTest::addColumn<QString>("arguments");
    QTest::addColumn<QString>("message");
    QTest::newRow("no display") << "--at 2d"
                                << "there is no display";
    QTest::newRow("timeline") << "--view timeline"
                              << "no timeline view yet";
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
                            << "no such folder";
    QTest::newRow("not ours") << "--screenshot photo.png"
                              << "not overwritten";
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
  QString scene_with_backfill() const {
    return to_qt(scratch_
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
                     .string());
  }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
