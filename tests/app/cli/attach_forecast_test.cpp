// Forecasts against a real Slurm. Its clock runs fast, so that jobs wait far longer than the error allowed.
#include <QTest>
#include <cmath>
#include <map>
#include <optional>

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

constexpr const char* policy = R"(SelectType=select/cons_tres
SelectTypeParameters=CR_Core
PriorityType=priority/multifactor
PriorityWeightAge=1000
PriorityWeightJobSize=1000
MinJobAge=86400
NodeName=n[1-4] CPUs=8
PartitionName=all Nodes=ALL Default=YES
)";

using Starts = std::map<std::string, double>;

std::string sbatch(const std::string& user, const std::string& options, int minutes, double runtime) {
  return fmt::format("setpriv --reuid={} sbatch -D / -o /dev/null {} -t {} --wrap 'exec sleep {:.0f}'\n", user, options,
                     minutes, runtime);
}

std::string some_size(Random& random) {
  return random.one_of({"-c 2", "-c 4", "-c 4", "-c 4", "-c 8", "-c 8", "-N 2 --exclusive"});
}

double median(const std::vector<Seconds>& values) { return statistics_of(values)->median.value; }

/// One cluster, the forecast made of it, and what then happened.
struct Trial {
  explicit Trial(bool accounting) : slurm({.policy = policy, .accounting = accounting, .speed = 20}) {}

  bool has_no(const std::string& states) const { return slurm.output({"squeue", "-h", "--states=" + states}).empty(); }

  json attach() const {
    return json::parse(
        slurm.output({slurm.twinrack(), "attach", "--once", "--json", "--out", "now", "--timeout", "1h"}, "alice"));
  }

  Starts starts_in_squeue(const std::string& option) const {
    Starts starts;
    const std::string listing = slurm.shell("SLURM_TIME_FORMAT=%s squeue -h -o '%i %S' " + option);
    for (const std::string_view line : split(listing, "\n")) {
      const std::vector<std::string_view> words = split(line, " ");
      if (const auto start = to_number<double>(words.back())) starts[std::string(words.front())] = *start;
    }
    return starts;
  }

  void submit_and_forecast(const std::string& script) {
    // Backfill makes Slurm's estimates, every 30 s.
    slurm.shell(script + "sleep 70");
    by_squeue = starts_in_squeue("--start");
    forecast = attach();
  }

  void wait_for_starts() {
    QVERIFY(TestSlurm::eventually([&] { return has_no("PD"); }));
    real = starts_in_squeue("--states=all");
    drift = attach()["drift"];
  }

  /// Without a key, the waits. A start that was not forecast is wrong by a day.
  std::vector<Seconds> errors(const std::string& key) const {
    std::vector<Seconds> distances;
    for (const json& job : forecast["starts"]) {
      const double wait = real.at(job["job_id"]) - forecast["unix_time"].get<double>();
      distances.push_back(key.empty()          ? Seconds{wait}
                          : job[key].is_null() ? day
                                               : Seconds{std::abs(job[key].get<double>() - wait)});
    }
    return distances;
  }

  TestSlurm slurm;
  json forecast, drift;
  Starts by_squeue, real;
};

}  // namespace

class AttachForecastTest : public QObject {
  Q_OBJECT

  std::optional<Trial> tight_, padded_;

private slots:
  /// Both clusters run at once, since they mostly sleep.
  void initTestCase() {
    SKIP_WITHOUT_SLURM();
    Random random(qEnvironmentVariableIntValue("TWINRACK_TEST_SEED"));
    // Carol uses about a fifth of her limits and Dave about half, each give or take a fifth of that.
    const auto padded = [&](int job, const std::string& size, int minutes) {
      const double part = (job % 2 == 0 ? 0.2 : 0.5) * (0.8 + 0.4 * random.unit());
      const int limit = minutes * (job % 2 == 0 ? 5 : 2);
      return sbatch(job % 2 == 0 ? "carol" : "dave", size, limit, limit * 60 * part);
    };
    std::string history;
    std::string tight_jobs;
    std::string padded_jobs;
    for (int job = 0; job < 12; ++job) history += padded(job, "", 2);
    for (int job = 0; job < 26; ++job) {
      const int minutes = 3 + static_cast<int>(random.below(6));
      const double runtime = minutes * 60 - 5 - 10 * random.unit();
      tight_jobs += sbatch(job % 2 == 0 ? "alice" : "bob", some_size(random), minutes, runtime);
      const std::string size = some_size(random);
      padded_jobs += padded(job, size, 3 + static_cast<int>(random.below(5)));
    }
    padded_.emplace(true).slurm.shell(history);
    tight_.emplace(false).submit_and_forecast(tight_jobs);
    QVERIFY(TestSlurm::eventually([&] { return padded_->has_no("PD,R,CG"); }));
    padded_->submit_and_forecast(padded_jobs);
    tight_->wait_for_starts();
    padded_->wait_for_starts();
  }

  void startsAreWithinTwoMinutesWhenJobsRunToNearTheirLimits() {
    const std::vector<Seconds> distances = tight_->errors("start_s");
    const auto close = std::ranges::count_if(distances, [](Seconds distance) { return distance <= minute * 2; });
    qInfo("%td of %zu within 2 min; median error %.0f s, largest %.0f s; median wait %.0f s", close, distances.size(),
          median(distances), statistics_of(distances)->max.value, median(tight_->errors("")));
    QVERIFY(distances.size() >= 15 && median(tight_->errors("")) > 360);
    QVERIFY(close * 10 >= std::ssize(distances) * 9);
  }

  void errorIsHalfOfSqueuesWhenLimitsArePadded() {
    std::vector<Seconds> of_squeue;
    of_squeue.reserve(padded_->by_squeue.size());
    for (const auto& [id, estimate] : padded_->by_squeue)
      of_squeue.push_back({std::abs(estimate - padded_->real.at(id))});
    QVERIFY(of_squeue.size() >= 10);
    qInfo("median error %.0f s; by limits %.0f s; squeue --start %.0f s, over %zu jobs",
          median(padded_->errors("start_s")), median(padded_->errors("start_by_limits_s")), median(of_squeue),
          of_squeue.size());
    QVERIFY(median(padded_->errors("start_s")) <= median(of_squeue) / 2);
  }

  void driftScoresTheForecastAgainstWhatHappened() {
    for (const Trial* trial : {&*tight_, &*padded_}) {
      QCOMPARE(trial->drift["jobs_scored"].dump(), trial->forecast["pending"].dump());
      for (const auto& [method, key] :
           {std::pair{"by_habits", "start_s"}, {"by_limits", "start_by_limits_s"}, {"by_slurm", "start_by_slurm_s"}}) {
        std::vector<Seconds> distances = trial->errors(key);
        std::erase(distances, day);
        QCOMPARE(trial->drift["all"][method]["median_error_s"].get<double>(), median(distances));
      }
    }
  }

  void cleanupTestCase() {
    tight_.reset();
    padded_.reset();
  }
};

QTEST_GUILESS_MAIN(AttachForecastTest)
#include "attach_forecast_test.moc"
