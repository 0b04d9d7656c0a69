#include "app/gui/cluster_frame.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <unordered_map>

#include "app/gui/flights.hpp"

namespace twinrack::gui {
namespace {

constexpr double flight_seconds = 1.1;
/// The part of a flight's time in which a row opens or closes.
constexpr double row_ramp = 0.2;

double row_height(Interval pending, Seconds now, Seconds flight_time) {
  if (pending.contains(now)) return 1;
  // Without the second limit, at high speed the rows of short waits would crowd out the jobs that are waiting.
  const Seconds ramp = std::min(flight_time * row_ramp, (pending.to - pending.from) / 2);
  return std::max(0.0, 1 - (now < pending.from ? pending.from - now : now - pending.to) / ramp);
}

void count_reason(std::vector<WaitCount>& reasons, const Wait& wait) {
  auto count = std::ranges::find(reasons, wait.code, [](const WaitCount& known) { return known.first.code; });
  if (count == reasons.end()) count = reasons.insert(count, {wait});
  ++count->jobs;
}

}  // namespace

bool share_a_row(const Playback& playback, AttemptId a, AttemptId b) {
  const JobId first = playback.attempt(a).id;
  const JobId second = playback.attempt(b).id;
  return a == b || (first.is_array_task() && second.is_array_task() && first.number == second.number);
}

ClusterFrame::ClusterFrame(const Playback& playback, const Owners& owners, Seconds moment, Seconds per_second)
    : now(moment) {
  const Seconds flight_time = per_second * flight_seconds;
  fill_nodes(playback, owners);
  mark_nodes(playback);
  fill_queue(playback, owners, flight_time);
  flights = flights_at(playback, owners, rows, now, flight_time);
}

void ClusterFrame::fill_nodes(const Playback& playback, const Owners& owners) {
  const History& history = playback.run().history;
  const std::vector<AttemptId> allocated = playback.allocated_at(now);
  first_holding_.assign(playback.run().cluster.nodes.size() + 1, 0);
  for (const AttemptId id : allocated) {
    for (const Share& share : history.shares_of(playback.attempt(id))) {
      for (int i = 0; i < share.node_count; ++i) ++first_holding_[share.first_node + i];
    }
  }
  // Each node's holdings are filled from their end, which leaves first_holding_ at their beginning.
  std::partial_sum(first_holding_.begin(), first_holding_.end(), first_holding_.begin());
  holdings_.resize(first_holding_.back());
  for (const AttemptId id : allocated | std::views::reverse) {
    const Attempt& job = playback.attempt(id);
    const int owner = owners.slot_of(job);
    const bool runs = !playback.is_suspended(id, now);
    ++(runs ? running : suspended);
    if (runs) {
      ++loads.at(owner).running;
      loads.at(owner).cpus += job.tres.cpus;
    }
    for (int index = job.first_share; index < job.first_share + job.share_count; ++index) {
      const Share& share = history.shares[index];
      const Holding holding{id, index, runs ? share.cores : 0, owner};
      for (int i = 0; i < share.node_count; ++i) holdings_[--first_holding_[share.first_node + i]] = holding;
    }
  }
}

void ClusterFrame::mark_nodes(const Playback& playback) {
  const Run& run = playback.run();
  nodes.resize(run.cluster.nodes.size());
  for (const int index : playback.outages_at(now)) {
    const Outage& outage = run.history.outages[index];
    nodes[outage.node].health = std::max(nodes[outage.node].health, outage.health);
  }
  for (const int index : playback.reservations_at(now)) {
    for (const NodeId node : run.history.reservations[index].nodes) nodes[node].reserved = true;
  }
}

void ClusterFrame::fill_queue(const Playback& playback, const Owners& owners, Seconds flight_time) {
  std::unordered_map<std::int64_t, std::size_t> row_of_array;
  for (const AttemptId id :
       playback.in_queue_order(playback.pending_during(now - flight_time * row_ramp, now + flight_time * 2), now)) {
    const Attempt& job = playback.attempt(id);
    std::size_t index = rows.size();
    if (job.id.is_array_task()) index = row_of_array.try_emplace(job.id.number, index).first->second;
    if (index == rows.size()) rows.push_back({.attempt = id});
    QueueRow& row = rows[index];
    row.height = std::max(row.height, row_height(pending_interval(job), now, flight_time));
    if (!pending_interval(job).contains(now)) continue;
    if (row.pending++ == 0) row.attempt = id;
    ++pending;
    ++loads.at(owners.slot_of(job)).pending;
    count_reason(reasons, playback.wait_at(id, now));
  }
  for (std::size_t i = 1; i < rows.size(); ++i) rows[i].place = rows[i - 1].place + rows[i - 1].height;
  std::ranges::stable_sort(reasons, std::greater{}, &WaitCount::jobs);
}

}  // namespace twinrack::gui
