#include <QImage>
#include <QMenu>
#include <QToolButton>
#include <QXmlStreamReader>
#include <algorithm>

#include "app/gui/charts/time_chart.hpp"
#include "tests/support/jobs_csv.hpp"
#include "tests/support/twinrack_process.hpp"
#include "tests/support/window.hpp"

using namespace twinrack;
using namespace twinrack::gui;

namespace {

using Row = test::JobRow;

struct Window : test::Window {
  TimeChart& chart(const char* name) const { return static_cast<TimeChart&>(part<ChartWidget>(name)); }
};

// From the site's hardware pages.
constexpr int phoebe_gpus = 16;

}  // namespace

class ChartsTest : public QObject {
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
    jobs_ = test::read_job_rows(scratch_.path("week/jobs.csv"));
    QVERIFY(jobs_.size() > 100);
  }

  void charts_agree_with_jobs_csv_and_seek() {
    Window window;
    QVERIFY(window.load({}));
    window.pause_at(day * 2);
    const Chart chart = window.chart("allocated").chart();
    const auto cpus = static_cast<double>(window.state().playback()->capacity().cpus);
    const auto percent = [&](const char* name, const char* column, double all) {
      return QString("%1 %2%").arg(name).arg(100 * held_at(day * 2, column) / all, 0, 'f', 0).toStdString();
    };
    QCOMPARE(window.chart("allocated").legend().at(0), percent("CPUs", "cpus", cpus));
    QCOMPARE(window.chart("allocated").legend().at(2), percent("GPUs", "gpus", phoebe_gpus));

    // Each point is the mean over its part of the range.
    const auto follows = [&](const QList<QPointF>& points, auto part_of_job) {
      const double half = (points[1].x() - points[0].x()) / 2;
      return points.size() > 50 && std::ranges::all_of(points, [&](const QPointF& point) {
               const auto part = [&](double from, double to) {
                 return std::max(0.0, std::min(to, point.x() + half) - std::max(from, point.x() - half)) / (2 * half);
               };
               double sum = 0;
               for (const Row& job : jobs_) sum += part_of_job(job, part);
               return std::abs(point.y() - sum) < 0.002;
             });
    };
    QVERIFY(follows(chart.series.at(0).points, [&](const Row& job, auto part) {
      return part(job.start, job.end) * 100 * job.number("cpus") / cpus;
    }));
    QVERIFY(follows(window.chart("queue").chart().series.at(0).points, [](const Row& job, auto part) {
      return job.waits_at({job.submit}) ? part(job.submit, std::min(job.start, job.end)) : 0;
    }));

    const Seconds end = window.state().playback()->run().end;
    TimeChart& strip = window.chart("allocated");
    const auto at = [&](double part) {
      return (strip.plot().center() + QPointF((part - 0.5) * strip.plot().width(), 0)).toPoint();
    };
    window.click(strip, at(0.75));
    QVERIFY(std::abs(window.state().now() / end - 0.75) < 0.003);
    QTest::mousePress(&strip, Qt::LeftButton, {}, at(0.75));
    QTest::mouseMove(&strip, at(0.25));
    QTest::mouseRelease(&strip, Qt::LeftButton, {}, at(0.25));
    QVERIFY(std::abs(window.state().now() / end - 0.25) < 0.003);
  }

  void charts_add_up_zoom_together_and_give_values() {
    Window window;
    QVERIFY(window.load({}));
    window.pause_at(day * 2);
    window.click("charts-tab");
    QVERIFY(window.await());
    const auto mean_of = [&](const char* name, int series) {
      double sum = 0;
      const QList<QPointF>& points = window.chart(name).chart().series.at(series).points;
      for (const QPointF& point : points) sum += point.y();
      return sum / static_cast<double>(points.size());
    };
    const double end = window.state().span().to.value;
    double gpu_seconds = 0, gpu_job_waits = 0, gpu_jobs = 0;
    for (const Row& job : jobs_) {
      gpu_seconds += job.number("gpu_used_s");
      gpu_jobs += job.number("gpus") > 0 ? 1 : 0;
      gpu_job_waits += job.number("gpus") > 0 ? job.start - job.submit : 0;
    }
    QVERIFY(std::abs(mean_of("gpus", 1) - 100 * gpu_seconds / (phoebe_gpus * end)) < 0.01);
    const Chart idle = window.chart("idle-cores").chart();
    for (qsizetype i = 0; i < idle.series.at(0).points.size(); ++i) {
      double sum = 0;
      for (const Series& cause : idle.series) sum += cause.points[i].y();
      QVERIFY(std::abs(sum - 100) < 0.1);
    }
    window.part<QToolButton>("waits-by").menu()->actions().back()->trigger();
    QVERIFY(std::abs(window.chart("waits").chart().series.at(0).points.at(1).x() - gpu_job_waits / gpu_jobs) < 0.01);

    window.point(window.chart("power"), window.chart("power").plot().center());
    const Seconds middle = window.state().hovered().value_or(never);
    QVERIFY(std::abs(middle.value / end - 0.5) < 0.01);
    const auto pending = std::ranges::count_if(jobs_, [&](const Row& job) { return job.waits_at(middle); });
    QCOMPARE(window.chart("queue").legend().at(0), "Pending " + std::to_string(pending));
    window.press(Qt::Key_W);
    for (const char* name : {"cpus", "memory", "idle-gpus", "queue", "fair-share", "network", "storage", "power"}) {
      const Axis& time = window.chart(name).chart().x;
      QVERIFY2(std::abs((time.to - time.from) * 1.5 - end) < 1 && time.from > 0, name);
    }
    window.press(Qt::Key_F);
    QCOMPARE(window.chart("cpus").chart().x.to, end);
  }

  void charts_export() {
    Window window;
    QVERIFY(window.load({}));
    const auto export_as = [&](int format, const char* name) {
      window.chart("queue").findChild<QMenu*>()->actions().at(format)->trigger();
      window.choose(scratch_.path(name));
    };
    export_as(0, "queue.png");
    export_as(1, "queue.svg");
    export_as(2, "queue.csv");
    const QImage image(to_qt(scratch_.path("queue.png").string()));
    const auto* const pixels = reinterpret_cast<const QRgb*>(image.constBits());
    QVERIFY(std::count(pixels, pixels + image.sizeInBytes() / 4, window.state().theme().queue.rgb()) > 2'000);
    const std::string svg = test::contents(scratch_.path("queue.svg"));
    QXmlStreamReader xml(to_qt(svg));
    while (!xml.atEnd()) xml.readNext();
    QVERIFY(!xml.hasError() && svg.find("<path") != std::string::npos && svg.find("Pending") != std::string::npos);
    const std::string csv = test::contents(scratch_.path("queue.csv"));
    QVERIFY2(csv.starts_with("time_s,date,Pending (jobs)\n"), csv.substr(0, 80).c_str());
    QCOMPARE(std::ranges::count(csv, '\n'), 1 + window.chart("queue").chart().series.at(0).points.size());
  }
};

QTEST_MAIN(ChartsTest)
#include "charts_test.moc"
