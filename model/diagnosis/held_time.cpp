#include "model/diagnosis/held_time.hpp"

#include <algorithm>

#include "model/analysis/statistics.hpp"

namespace twinrack {
namespace {

double time_covered(std::vector<Interval> intervals) {
  std::ranges::sort(intervals, {}, [](Interval interval) { return interval.from.value; });
  Seconds total;
  Seconds reached = Seconds{} - never;
  for (const Interval& interval : intervals) {
    total += std::max(Seconds{}, interval.to - std::max(interval.from, reached));
    reached = std::max(reached, interval.to);
  }
  return total.value;
}

}  // namespace

HeldTime held_time(const Run& run) {
  const History& history = run.history;
  HeldTime held;
  if (history.stints.empty()) return held;
  const Tres capacity = run.cluster.capacity();
  const auto weight_of = [&](const Attempt& job) {
    const auto share = [](std::int64_t part, std::int64_t whole) {
      return fraction(static_cast<double>(part), static_cast<double>(whole)).value_or(0);
    };
    if (job.share_count == 0) return 0.0;
    return std::max({share(job.tres.cpus, capacity.cpus), share(job.tres.gpus, capacity.gpus),
                     share(job.tres.memory.value, capacity.memory.value)});
  };
  double total = 0;
  std::vector<Interval> running;
  for (const Attempt& job : history.attempts) {
    if (job.share_count == 0) continue;
    running.push_back({job.start, std::min(job.end, run.end)});
    total += weight_of(job) * (running.back().to - job.start).value;
  }
  if (total == 0) return held;

  const Storage& server = run.cluster.file_server();
  // Reads and writes have a bandwidth each, so the busier direction is the one that binds.
  std::array<Seconds, 2> server_time{};
  std::array<std::vector<Interval>, 2> in_use;
  for (const Stint& stint : history.stints) {
    const double weight = weight_of(history.attempts[stint.attempt]) / total;
    const Seconds length = stint.when.to - stint.when.from;
    HeldTime::Part& part = held.by_activity.at(static_cast<std::size_t>(stint.activity));
    part.spent += weight * length.value;
    if (stint.shared) part.lost += weight * (length - stint.alone).value;
    if (stint.activity != Activity::Storage) continue;
    in_use.at(stint.writes ? 1 : 0).push_back(stint.when);
    // A run stored without its traffic is taken to have had the server's full speed when alone.
    server_time.at(stint.writes ? 1 : 0) +=
        stint.bytes == 0 ? stint.alone
                         : Bytes{stint.bytes} / (stint.writes ? server.write_bandwidth : server.read_bandwidth);
  }
  const std::size_t busier = server_time[1] > server_time[0] ? 1 : 0;
  const auto load_during = [&](std::vector<Interval> when) {
    return std::min(1.0, fraction(server_time.at(busier).value, time_covered(std::move(when))).value_or(0));
  };
  held.storage_load_in_use = load_during(std::move(in_use.at(busier)));
  held.storage_load = load_during(std::move(running));
  return held;
}

}  // namespace twinrack
