#include <QTest>
#include <algorithm>

#include "app/gui/cluster/cluster_view.hpp"
#include "app/gui/core/descriptions.hpp"
#include "tests/support/made_up_run.hpp"
#include "tests/support/test_files.hpp"

using namespace twinrack;
using namespace twinrack::gui;

namespace {

/// Groups of these sizes, with their nodes interleaved as a site's names often leave them.
Cluster cluster_of(QList<int> sizes) {
  Cluster cluster{.fabric = Fabric{}, .storage = Storage{}};
  cluster.groups.assign(sizes.size(), {.name = "n", .cores = 28});
  while (std::ranges::max(sizes) > 0) {
    for (int group = 0; group < sizes.size(); ++group) {
      if (sizes[group]-- > 0) cluster.nodes.push_back({"n", group});
    }
  }
  return cluster;
}

void place(Run& run, Attempt& job, Share share) {
  job.first_share = static_cast<int>(run.history.shares.size());
  job.share_count = 1;
  run.history.shares.push_back(share);
}

struct Shown {
  Shown(Run run, Seconds now) {
    state.show(std::make_shared<RunData>(std::move(run)));
    state.set_speed_index(0);
    state.seek(now);
    view.resize(1366, 540);
    image = view.grab().toImage();
  }
  int count(const QRectF& area, const QColor& colour) const {
    const QImage part = image.copy(area.toRect());
    const auto* const pixels = reinterpret_cast<const QRgb*>(part.constBits());
    return static_cast<int>(std::count(pixels, pixels + part.sizeInBytes() / 4, colour.rgb()));
  }

  ViewState state;
  ClusterView view{state};
  QImage image;
};

}  // namespace

class ClusterPictureTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void every_node_has_a_place_of_its_own_data() {
    QTest::addColumn<QList<int>>("sizes");
    QTest::newRow("one node") << QList<int>{1};
    QTest::newRow("three kinds") << QList<int>{20, 2, 3};
    QTest::newRow("uneven") << QList<int>{372, 1, 256, 128, 8, 32, 144, 16, 2, 15};
    QTest::newRow("every node its own kind") << QList<int>(300, 1);
    QTest::newRow("huge and tiny") << QList<int>{93'312, 1};
  }
  void every_node_has_a_place_of_its_own() {
    QFETCH(QList<int>, sizes);
    const Cluster cluster = cluster_of(sizes);
    for (const QSize window : {smallest_window, QSize(1366, 768), QSize(1920, 1080), QSize(1080, 1920)}) {
      const int em = em_for_window(window);
      const QRectF view({}, window - QSize(0, 18 * em));
      const ClusterLayout layout(cluster, 8, view.size(), em);
      std::vector<QRectF> cards{layout.users, layout.login, layout.queue, layout.fabric, layout.storage, layout.key};
      for (const NodeBlock& block : layout.blocks) {
        cards.push_back(block.card);
        QVERIFY(block.card.contains(block.grid.area));
        for (int i = 0; i < std::ssize(block.nodes); ++i) {
          const QSizeF cell = block.grid.cell_size();
          const QPoint place = block.grid.place_of(i);
          QVERIFY(place.x() < block.grid.columns && place.y() < block.grid.rows);
          const QPointF offset((place.x() + 0.5) * cell.width(), (place.y() + 0.5) * cell.height());
          QCOMPARE(layout.node_at(block.grid.area.topLeft() + offset), block.nodes[i]);
        }
      }
      double covered = 0;
      for (const QRectF& card : cards) {
        QVERIFY(view.contains(card));
        QCOMPARE(std::ranges::count_if(cards, [&](const QRectF& other) { return other.intersects(card); }), 1);
        covered += card.width() * card.height();
      }
      QVERIFY(covered > 0.8 * view.width() * view.height());
    }
  }

  void a_node_shows_cores_memory_gpus_and_health() {
    Run run = test::empty_run();
    place(run, test::add_job(run, 0, 0, 100), {.first_node = 0, .cores = 3, .memory = {500}, .gpus = 0b10});
    place(run, test::add_job(run, 0, 0, 100), {.first_node = 3, .cores = 10, .memory = {1'000}});
    run.history.interruptions = {{.attempt = 1, .when = {{10}}, .suspended = true}};
    run.history.outages = {{1, {{10}}, NodeHealth::Down, Symbol("fan\nRUNNING")}, {2, {{10}}, NodeHealth::Drained}};
    run.history.reservations = {{.name = Symbol("class"), .when = {{10}}, .nodes = {2}}};
    Shown shown(run, {50});
    const Picture picture = shown.view.picture();
    const Theme& theme = shown.state.theme();
    const auto share = [&](const QRectF& area) {
      return shown.count(area, theme.owners[0]) / (area.width() * area.height());
    };
    const NodeFace face = picture.face(0);
    QVERIFY(std::abs(share(face.cores.area) - 0.3) < 0.02);
    QVERIFY(std::abs(share(face.memory) - 0.5) < 0.02);
    QVERIFY(share(face.gpus.cell(0)) == 0 && share(face.gpus.cell(1)) > 0.6);
    QVERIFY(share(picture.face(3).cores.area) == 0 && share(picture.face(3).memory) > 0.98);
    for (NodeId node = 0; node < 4; ++node) {
      QCOMPARE(shown.count(picture.face(node).box, theme.down) > 0, node == 1);
      QCOMPARE(shown.count(picture.face(node).box, theme.drained) > 0, node == 2);
      QCOMPARE(shown.count(picture.face(node).box, theme.reserved) > 0, node == 2);
    }
    VERIFY_CONTAINS(describe_node(picture.playback, 1, {50}), "DOWN since Mon 00:00: fan RUNNING");
    VERIFY_CONTAINS(describe_node(picture.playback, 2, {50}), "Reserved for class");
  }

  void a_folded_cluster_shows_the_part_that_is_allocated() {
    Run run{.cluster = cluster_of({93'312})};
    place(run, test::add_job(run, 0, 0, 100), {.first_node = 40'000, .node_count = 93'312 / 4, .cores = 28});
    Shown shown(run, {50});
    const QRectF area = shown.view.picture().layout.blocks.at(0).grid.area;
    QVERIFY(std::abs(shown.count(area, shown.state.theme().owners[0]) / (area.width() * area.height()) - 0.25) < 0.01);
  }

  void idle_cores_are_hatched_and_storage_shows_its_load() {
    Run run = test::empty_run();
    run.cluster.storage.emplace();
    place(run, test::add_job(run, 0, 0, 100), {.first_node = 0, .cores = 10, .memory = {1'000}});
    run.history.attempts[0].tres.memory = {1'000};
    run.history.programs = {{.attempt = 0, .peak_memory = {250}}};
    run.history.stints = {
        {.when = {{0}, {100}}, .attempt = 0, .busy_cores = 4, .activity = Activity::Storage, .bytes = 50e9F}};
    Shown shown(run, {50});
    const Picture picture = shown.view.picture();
    const Theme& theme = shown.state.theme();
    const auto share = [&](const QRectF& area, const QColor& colour) {
      return shown.count(area, colour) / (area.width() * area.height());
    };
    const QColor pale = mixed(theme.node, theme.owners[0], 0.35);
    // The stripes cover one pixel in eight.
    QVERIFY(std::abs(share(picture.face(0).cores.area, pale) - 0.6 * 7 / 8) < 0.03);
    QVERIFY(std::abs(share(picture.face(0).memory, pale) - 0.75 * 7 / 8) < 0.03);
    VERIFY_CONTAINS(text_at(picture, picture.layout.storage.center()), "reading 500 MB/s of 1 GB/s");
    QVERIFY(shown.count(picture.layout.storage, theme.traffic) > 0);
    shown.state.colour_by(ColourBy::Efficiency);
    QCOMPARE(shown.state.owners().labels().at(shown.state.owners().slot_of(0)), "30 to 60%");
  }

  void zooms_from_ten_thousand_nodes_to_the_cores_of_one() {
    Run run{.cluster = cluster_of({10'000})};
    place(run, test::add_job(run, 0, 0, 100), {.first_node = 6'543, .cores = 7});
    Shown shown(run, {50});
    QVERIFY(shown.view.picture().face(6'543).title.isNull());
    shown.state.select_node(6'543);
    for (int step = 0; step < 20; ++step) shown.view.zoom(1.5);
    const Picture close = shown.view.picture();
    QVERIFY(close.face(6'543).cores.cell_size().width() > 3 * close.layout.em);
    QVERIFY(close.layout.nodes.contains(close.layout.node_cell(6'543).center()));
    shown.view.show_all();
    QVERIFY(shown.view.picture().face(6'543).title.isNull());
  }

  void a_job_moves_smoothly_from_its_user_to_its_node() {
    for (const double wait : {0.0, 0.5, 3.0}) {
      Run run = test::empty_run();
      place(run, test::add_job(run, 10, 10 + wait, 20), {.first_node = 3, .cores = 1});
      Shown shown(run, {});
      std::vector<QPointF> legs[2];
      for (int step = 0; step < 10'000; ++step) {
        shown.state.seek({step * 0.002});
        const Picture picture = shown.view.picture();
        QVERIFY(picture.frame.flights.size() <= 1);
        for (const Flight& flight : picture.frame.flights) {
          std::vector<QPointF>& leg = legs[static_cast<int>(flight.leg)];
          QVERIFY(leg.empty() || QLineF(leg.back(), flight_position(picture, flight)).length() < 8);
          leg.push_back(flight_position(picture, flight));
        }
      }
      const ClusterLayout& layout = shown.view.picture().layout;
      QVERIFY(layout.users.contains(legs[0].at(0)) && layout.queue.contains(legs[0].back()));
      QVERIFY(std::ranges::any_of(legs[0], [&](QPointF point) { return layout.login.contains(point); }));
      QVERIFY(layout.queue.contains(legs[1].at(0)) && layout.node_cell(3).contains(legs[1].back()));
    }
  }

  void at_high_speed_flights_merge_and_lose_no_job() {
    Run run = test::empty_run();
    for (int i = 0; i < 5'000; ++i) {
      Attempt& job = test::add_job(run, 0, 100 + i, 10'000);
      job.user = Symbol(std::to_string(i % 20));
      job.started_by = i % 3 == 0 ? StartedBy::Backfill : StartedBy::MainPass;
      place(run, job, {.first_node = i % 4});
    }
    const RunData shown(run);
    const ClusterFrame frame(shown, shown.owners(ColourBy::User), {50}, hour * 2);
    QVERIFY(frame.flights.size() <= 15);
    int jobs = 0, backfilled = 0;
    for (const Flight& flight : frame.flights) {
      jobs += flight.jobs;
      backfilled += flight.backfilled ? flight.jobs : 0;
    }
    QCOMPARE(jobs, 5'000);
    QCOMPARE(backfilled, 1'667);
  }

  void an_array_takes_one_row() {
    Run run = test::empty_run();
    for (int task = 0; task < 500; ++task) test::add_job(run, 0).id = {7, task};
    test::add_job(run, 1);
    Shown shown(run, {1});
    const ClusterFrame& frame = shown.view.picture().frame;
    QCOMPARE(frame.pending, 501);
    QCOMPARE(frame.rows.size(), 2U);
    QCOMPARE(frame.rows[0].pending, 500);
  }
};

QTEST_MAIN(ClusterPictureTest)
#include "cluster_picture_test.moc"
