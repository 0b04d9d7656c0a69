// Times the real window at 1920x1080, with software rendering. A frame is all that the interface thread does between
// two ticks of a 60 Hz clock. `window_bench RUN` takes a saved run in the place of the large one that it would make.
#include <QApplication>
#include <QElapsedTimer>
#include <QPainter>
#include <QScrollBar>
#include <QTableView>
#include <QThread>
#include <random>

#include <fmt/format.h>

#include "app/gui/cluster/cluster_view.hpp"
#include "app/gui/core/widgets.hpp"
#include "app/gui/window/main_window.hpp"
#include "model/analysis/statistics.hpp"
#include "tests/bench/cost.hpp"
#include "tests/bench/large_log.hpp"
#include "tests/support/test_files.hpp"

using namespace twinrack;
using namespace twinrack::gui;

namespace {

constexpr int frames = 150;
constexpr Seconds tick{1.0 / 60};
constexpr QSize screen(1920, 1080);

Seconds time_of(const std::function<void()>& action) {
  QElapsedTimer timer;
  timer.start();
  action();
  return {static_cast<double>(timer.nsecsElapsed()) / 1e9};
}

/// What Qt takes to paint a screenful of plain cards.
Seconds yardstick() {
  QImage image(screen, QImage::Format_RGB32);
  std::vector<Seconds> times(21);
  for (Seconds& time : times) {
    time = time_of([&] {
      QPainter painter(&image);
      painter.setRenderHint(QPainter::Antialiasing);
      painter.setBrush(Qt::white);
      for (int card = 0; card < 400; ++card)
        painter.drawRoundedRect(QRect(card % 20 * 96, card / 20 * 54, 92, 50), 6, 6);
    });
  }
  return statistics_of(times)->median;
}

class Bench {
public:
  Bench() : window_(QString::fromStdString(test::built_twinrack())) {
    window_.resize(screen);
    window_.show();
    fmt::print("The yardstick takes {:.1f} ms\n{:<52}{:>9}{:>12}{:>9}\n", 1e3 * yardstick_.value, "", "ms",
               "yardsticks", "target");
  }

  void report(const std::string& what, Seconds time, std::optional<double> target_ms) {
    const bool met = 1e3 * time.value <= target_ms.value_or(never.value);
    all_met &= met;
    fmt::print("{:<52}{:>9.1f}{:>12.1f}{}\n", what, 1e3 * time.value, time / yardstick_,
               target_ms ? fmt::format("{:>9}  {}", *target_ms, met ? "met" : "MISSED") : "");
  }

  /// Reports how long it takes until all is drawn, and the longest that the interface thread was busy meanwhile.
  void time_until_shown(const std::string& what, std::optional<double> target_ms,
                        const std::function<void(Session&)>& begin) {
    Seconds longest;
    const Seconds total = time_of([&] {
      longest = time_of([&] { begin(window_.session()); });
      do {
        QThread::usleep(200);
        longest = std::max(longest, time_of([] { QCoreApplication::processEvents(); }));
      } while (window_.session().busy());
      window_.repaint();
    });
    settle(window_);
    report(what, total, target_ms);
    report("  the interface thread's longest task meanwhile", longest, std::nullopt);
  }

  void time_views(const QStringList& views, double target_ms) {
    ViewState& state = window_.state();
    const Interval span = state.span();
    const int natural = state.speed_index();
    for (const QString& view : views) {
      const std::string name = view.toStdString();
      window_.workspace().show_part(view);
      state.set_playing(false);
      state.seek(span.from + (span.to - span.from) * 0.3);
      settle(window_);
      for (const int speed : {natural, static_cast<int>(speeds.size()) - 1}) {
        state.set_speed_index(speed);
        time_frames(fmt::format("  {}: frame at {}", name, state.speed().label), target_ms, [&](int) {
          if (!state.playing()) state.set_playing(true);
        });
      }
      state.set_playing(false);
      state.set_speed_index(natural);
      state.seek(span.from + (span.to - span.from) * 0.3);
      time_frames(fmt::format("  {}: frame while {}", name, view == "jobs" ? "scrolling" : "zooming"), target_ms,
                  [&](int frame) {
                    const double factor = frame < frames / 2 ? 1.06 : 1 / 1.06;
                    if (view == "jobs")
                      return window_.findChild<QTableView*>("jobs")->verticalScrollBar()->setValue(3 * frame);
                    view == "cluster" ? window_.findChild<ClusterView*>()->zoom(factor)
                                      : state.zoom(factor, state.now());
                  });
      time_seeks(name);
    }
    window_.workspace().show_part("cluster");
  }

  bool all_met = true;

private:
  void time_frames(const std::string& what, double target_ms, const std::function<void(int)>& step) {
    std::vector<Seconds> busy(frames);
    for (int frame = 0; frame < frames; ++frame) {
      QElapsedTimer period;
      period.start();
      busy[frame] = time_of([&] { step(frame); });
      do {
        busy[frame] += time_of([] { QCoreApplication::processEvents(); });
        QThread::usleep(500);
      } while (static_cast<double>(period.nsecsElapsed()) / 1e9 < tick.value);
    }
    report(what + ", 95th percentile", statistics_of(busy)->p95, target_ms);
  }

  void time_seeks(const std::string& view) {
    ViewState& state = window_.state();
    state.set_range(state.span());
    settle(window_);
    std::mt19937 random(1);
    std::uniform_real_distribution<double> moment(state.span().from.value, state.span().to.value);
    Seconds longest;
    for (int seek = 0; seek < 20; ++seek) {
      longest = std::max(longest, time_of([&] {
                           state.seek({moment(random)});
                           do QCoreApplication::processEvents();
                           while (Unsettled::any());
                           QCoreApplication::processEvents();
                         }));
    }
    report(fmt::format("  {}: the longest of 20 seeks", view), longest, 100);
  }

  Seconds yardstick_ = yardstick();
  MainWindow window_;
};

}  // namespace

int main(int argc, char** argv) try {
  std::setbuf(stdout, nullptr);
  if (!qEnvironmentVariableIsSet("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  QApplication::setStyle("Fusion");
  const test::Scratch scratch;
  const QStringList views{"cluster", "timeline", "charts", "jobs"};
  Bench bench;

  const std::string program = test::built_twinrack() + "-gui";
  bench.report("From launch to a saved screenshot",
               test::cost_of({program, "--size=1920x1080", "--screenshot", scratch.path("a.png")}).wall, 1'000);
  bench.time_until_shown("The default scene", std::nullopt, [](Session& session) { session.open({}); });
  bench.time_views(views, 16);
  bench.time_until_shown("A what-if: four more nodes", 1'000,
                         [](Session& session) { session.suppose("More", {{.settings = {"nodes.n.count=24"}}}); });
  bench.time_views({"compare"}, 16);

  const auto saved_run = [&](const char* name, int jobs, double pace) {
    test::cost_of({test::built_twinrack(), "run", "--workload",
                   test::write_large_log(scratch.path("log.swf"), jobs, pace), "--policy", "fcfs", "--out",
                   scratch.path(name)});
    return scratch.path(name).string();
  };
  const std::string large = argc > 1 ? argv[1] : saved_run("large", 1'000'000, 1);
  bench.time_until_shown("Opening a million jobs on 10,000 nodes", 2'000,
                         [&](Session& session) { session.open({.scene = large}); });
  bench.time_views(views, 33);
  const std::string deep = saved_run("deep", 300'000, 3);
  bench.time_until_shown("Opening 300,000 jobs, of which up to 200,000 wait", std::nullopt,
                         [&](Session& session) { session.open({.scene = deep}); });
  bench.time_views({"cluster"}, 33);
  return bench.all_met ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
