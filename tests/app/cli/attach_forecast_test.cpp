// Forecasts against a real Slurm. Its clock runs fast, so that jobs wait far longer than the error allowed.
#include <QTest>
#include <cmath>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "model/analysis/statistics.hpp"
#include "model/base/text.hpp"
#include "model/workload/random.hpp"
#include "tests/support/test_slurm.hpp"

using namespace twinrack;
using namespace twinrack::test;
using nlohmann::json;

namespace {

/// Two partitions that share nothing, so that both cases run at once.
constexpr const char* policy = R"(SelectType=select/cons_tres
SelectTypeParameters=CR_Core
PriorityType=priority/multifactor
PriorityWeightAge=1000
PriorityWeightJobSize=1000
NodeName=t[1-4] CPUs=8
NodeName=p[1-4] CPUs=8
PartitionName=tight Nodes=t[1-4] Default=YES
PartitionName=padded Nodes=p[1-4]
)";

using Starts = std::map<std::string, double>;

std::string sbatch(const std::string& user, const std::string& options, int minutes, double runtime) {
  return fmt::format("setpriv --reuid={} sbatch -D / -o /dev/null {} -t {} --wrap 'exec sleep {:.0f}'\n", user, options,
                     minutes, runtime);
}

std::string some_size(Random& random) {
  return random.one_of({"-c 2", "-c 4", "-c 4", "-c 4", "-c 8", "-c 8", "-N 2 --exclusive"});
}

/// From lines of "ID START".
Starts starts_from(const TestSlurm& slurm, const std::string& command) {
  Starts starts;
  const std::string listing = slurm.shell("SLURM_TIME_FORMAT=%s " + command);
  for (const std::string_view line : split(listing, "\n")) {
    const std::vector<std::string_view> words = split(line, " |");
    if (const auto start = to_number<double>(words.back())) starts[std::string(words.front())] = *start;
  }
  return starts;
}

double median(const std::vector<Seconds>& values) { return statistics_of(values)->median.value; }

}  // namespace

class AttachForecastTest : public QObject {
  Q_OBJECT

  json forecast_, drift_;
  Starts real_, by_squeue_;

  /// Of the jobs that were pending in a partition. A start that was not forecast is wrong by a day.
  std::vector<Seconds> errors(const std::string& partition, const std::string& key) const {
    std::vector<Seconds> distances;
    for (const json& job : forecast_["starts"]) {
      if (job["partition"] != partition) continue;
      const double real = real_.at(job["job_id"]) - forecast_["unix_time"].get<double>();
      distances.push_back(key.empty()          ? Seconds{real}
                          : job[key].is_null() ? day
                                               : Seconds{std::abs(job[key].get<double>() - real)});
    }
    return distances;
  }

private slots:
  void initTestCase() {
    SKIP_WITHOUT_SLURM();
    const TestSlurm slurm({.policy = policy, .accounting = true, .speed = 20});
    const auto is_empty = [&](const std::string& states) {
      return slurm.output({"squeue", "-h", "--states=" + states}).empty();
    };
    const auto attach = [&] {
      return json::parse(
          slurm.output({slurm.twinrack(), "attach", "--once", "--json", "--out", "now", "--timeout", "1h"}, "alice"));
    };
    Random random(qEnvironmentVariableIntValue("TWINRACK_TEST_SEED"));
    // Carol uses about a fifth of her limits and Dave about half, each give or take a fifth of that.
    const auto padded = [&](int job, const std::string& size, int minutes) {
      const double part = (job % 2 == 0 ? 0.2 : 0.5) * (0.8 + 0.4 * random.unit());
      const int limit = minutes * (job % 2 == 0 ? 5 : 2);
      return sbatch(job % 2 == 0 ? "carol" : "dave", "-p padded " + size, limit, limit * 60 * part);
    };
    std::string script;
    for (int job = 0; job < 12; ++job) script += padded(job, "", 2);
    slurm.shell(script);
    QVERIFY(TestSlurm::eventually([&] { return is_empty("PD,R,CG"); }));

    script.clear();
    for (int job = 0; job < 26; ++job) {
      const int minutes = 3 + static_cast<int>(random.below(6));
      script +=
          sbatch(job % 2 == 0 ? "alice" : "bob", some_size(random), minutes, minutes * 60 - 5 - 10 * random.unit());
      const std::string size = some_size(random);
      script += padded(job, size, 3 + static_cast<int>(random.below(5)));
    }
    // Backfill makes Slurm's estimates, every 30 s.
    slurm.shell(script + "sleep 70");
    by_squeue_ = starts_from(slurm, "squeue -h --start -o '%i %S'");
    forecast_ = attach();
    QVERIFY(TestSlurm::eventually([&] { return is_empty("PD"); }));
    real_ = starts_from(slurm, "squeue -h -tall -o '%i %S'");
    QVERIFY(TestSlurm::eventually([&] {
      real_.merge(starts_from(slurm, "sacct -aXnP -S now-1day -o JobID,Start"));
      return real_.size() == 12 + 2 * 26;
    }));
    drift_ = attach()["drift"];
  }

  void startsAreWithinTwoMinutesWhenJobsRunToNearTheirLimits() {
    const std::vector<Seconds> distances = errors("tight", "start_by_limits_s");
    const auto close = std::ranges::count_if(distances, [](Seconds distance) { return distance <= minute * 2; });
    qInfo("%td of %zu within 2 min; median error %.0f s, largest %.0f s; median wait %.0f s", close, distances.size(),
          median(distances), statistics_of(distances)->max.value, median(errors("tight", "")));
    QVERIFY(distances.size() >= 15 && median(errors("tight", "")) > 360);
    QVERIFY(close * 10 >= std::ssize(distances) * 9);
  }

  void errorIsHalfOfSqueuesWhenLimitsArePadded() {
    std::vector<Seconds> of_squeue;
    for (const json& job : forecast_["starts"]) {
      const auto estimate = by_squeue_.find(job["job_id"]);
      if (job["partition"] == "padded" && estimate != by_squeue_.end())
        of_squeue.push_back({std::abs(estimate->second - real_.at(estimate->first))});
    }
    QVERIFY(of_squeue.size() >= 15);
    qInfo("median error %.0f s; by limits %.0f s; squeue --start %.0f s, over %zu jobs",
          median(errors("padded", "start_s")), median(errors("padded", "start_by_limits_s")), median(of_squeue),
          of_squeue.size());
    QVERIFY(median(errors("padded", "start_s")) <= median(of_squeue) / 2);
  }

  void driftScoresTheForecastAgainstWhatHappened() {
    QCOMPARE(drift_["jobs_scored"].dump(), json(forecast_["pending"]).dump());
    for (const auto& [method, key] : {std::pair{"by_habits", "start_s"}, {"by_limits", "start_by_limits_s"}}) {
      std::vector<Seconds> distances = errors("tight", key);
      std::ranges::copy(errors("padded", key), std::back_inserter(distances));
      QCOMPARE(drift_["all"][method]["median_error_s"].get<double>(), median(distances));
    }
    QVERIFY(drift_["common"]["by_slurm"]["median_error_s"] > 0);
  }
};

QTEST_GUILESS_MAIN(AttachForecastTest)
#include "attach_forecast_test.moc"
