#include "model/analysis/planned_starts.hpp"

#include <fmt/format.h>

#include "tests/support/playing.hpp"

using namespace twinrack;
using namespace twinrack::test;

namespace {

/// "wide 3600-5400 on 4" for each promise.
std::string plans_of(std::vector<std::string> settings, Seconds moment) {
  const Playback playback(play(load_scene({.scene = "backfill", .settings = std::move(settings)})));
  std::string text;
  for (const Promise& promise : planned_starts(playback, moment)) {
    int nodes = 0;
    for (const Share& share : promise.shares) nodes += share.node_count;
    text += fmt::format("{}{} {}-{} on {}", text.empty() ? "" : ", ", playback.attempt(promise.attempt).name.str(),
                        promise.when.from.value, promise.when.to.value, nodes);
  }
  return text;
}

}  // namespace

class PlannedStartsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  // `first` really ends after 58 minutes and `wide` takes 25, but plans know only the limits: 60 and 30.
  void plans_follow_from_time_limits() {
    QCOMPARE(plans_of({}, minute * 10), "wide 3600-5400 on 4, padded 5400-19800 on 1");
    QCOMPARE(plans_of({"policy=conservative"}, minute * 10), "wide 3600-5400 on 4, padded 5400-19800 on 1");
    QCOMPARE(plans_of({"policy=easy"}, minute * 10), "wide 3600-5400 on 4");
    QCOMPARE(plans_of({"policy=fcfs"}, minute * 10), "");
    QCOMPARE(plans_of({}, Seconds{30}), "");
  }

  void a_held_job_has_no_plan() {
    QCOMPARE(plans_of({"events.+={at: 5min, do: 'scontrol hold {padded}'}"}, minute * 10), "wide 3600-5400 on 4");
  }

  void plans_keep_clear_of_a_reservation() {
    const std::string maintenance =
        "events.+={at: 0s, do: 'scontrol create reservation ReservationName=m StartTime={t+4500} Duration=45 "
        "Nodes=ALL Users=root Flags=MAINT'}";
    VERIFY_CONTAINS(plans_of({maintenance}, minute * 10), "padded 7200-21600 on 1");
  }
};

QTEST_APPLESS_MAIN(PlannedStartsTest)
#include "planned_starts_test.moc"
