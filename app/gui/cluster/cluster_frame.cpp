#include "app/gui/cluster/cluster_frame.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <unordered_map>

#include "app/gui/cluster/flights.hpp"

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

ClusterFrame::ClusterFrame(const RunData& data, const Owners& owners, Seconds moment, Seconds per_second)
    : now(moment) {
  const Playback& playback = data.playback;
  const Seconds flight_time = per_second * flight_seconds;
  mark_nodes(playback);
  fill_nodes(playback, owners);
  fill_queue(playback, owners, flight_time);
  if (flight_time > Seconds{}) flights = flights_at(playback, owners, rows, now, flight_time);
  fill_logins(data);
}

void ClusterFrame::fill_logins(const RunData& data) {
  const Run& run = data.run();
  logins.resize(1 + run.cluster.other_logins.size());
  for (const AttemptId id : data.use.on_login_node(now)) {
    const Symbol host = run.history.requests[data.playback.attempt(id).request].required_nodes;
    LoginLoad& login = logins[run.cluster.find_login(host.str()).value_or(0)];
    ++login.programs;
    add_traffic(data.playback, id);
    if (const Stint* stint = data.playback.stint_at(id, now))
      login.busy_cores += stint->busy_cores * (stint->alone / (stint->when.to - stint->when.from));
  }
}

void ClusterFrame::add_traffic(const Playback& playback, AttemptId id) {
  const Stint* const stint = playback.stint_at(id, now);
  if (stint == nullptr || stint->bytes == 0) return;
  const BytesPerSecond rate = rate_of(*stint);
  const bool is_storage = stint->activity == Activity::Storage;
  (!is_storage ? network : stint->writes ? written : read) += rate;
  // A run keeps a job's traffic in all, so each of its nodes gets an equal part.
  const Attempt& job = playback.attempt(id);
  for (const Share& share : playback.run().history.shares_of(job)) {
    for (int i = 0; i < share.node_count; ++i)
      nodes[share.first_node + i].traffic += static_cast<float>(rate.value / static_cast<double>(job.tres.nodes));
  }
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
    const int owner = owners.slot_of(id);
    if (!history.stints.empty()) add_traffic(playback, id);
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
  constexpr std::size_t most_rows = 300, most_arrivals = 2'000;
  // In a rush no eye could follow rows that open and close.
  if (playback.submissions({now - flight_time, now + flight_time * 2}).size() > most_arrivals) flight_time = {};
  std::vector<QueueRow> all;
  std::unordered_map<std::int64_t, std::size_t> row_of_array;
  for (const AttemptId id : playback.pending_during(now - flight_time * row_ramp, now + flight_time * 2)) {
    const Attempt& job = playback.attempt(id);
    std::size_t index = all.size();
    if (job.id.is_array_task()) index = row_of_array.try_emplace(job.id.number, index).first->second;
    if (index == all.size()) all.push_back({.attempt = id});
    QueueRow& row = all[index];
    row.height = std::max(row.height, row_height(pending_interval(job), now, flight_time));
    if (!pending_interval(job).contains(now)) continue;
    if (row.pending++ == 0) row.attempt = id;
    ++pending;
    ++loads.at(owners.slot_of(id)).pending;
    count_reason(reasons, playback.wait_at(id, now));
  }
  std::ranges::stable_sort(reasons, std::greater{}, &WaitCount::jobs);

  std::vector<AttemptId> heads(all.size());
  std::ranges::transform(all, heads.begin(), &QueueRow::attempt);
  heads = playback.in_queue_order(std::move(heads), now, most_rows);
  std::unordered_map<AttemptId, std::size_t> places;
  for (const AttemptId id : heads) places.emplace(id, places.size());
  rows.resize(heads.size());
  for (const QueueRow& row : all) {
    if (const auto place = places.find(row.attempt); place != places.end()) rows[place->second] = row;
  }
  for (std::size_t i = 1; i < rows.size(); ++i) rows[i].place = rows[i - 1].place + rows[i - 1].height;
}

}  // namespace twinrack::gui
