#include "app/gui/cluster/flights.hpp"

#include <algorithm>
#include <cmath>

namespace twinrack::gui {
namespace {

/// Events merge within fixed slices of time, so a flight keeps its members from one frame to the next.
constexpr int slices_per_flight = 4;
constexpr std::size_t most_flights_per_slice = 3;
constexpr std::size_t most_nodes_per_flight = 12;
constexpr std::size_t most_told_apart = 300;

void add_nodes(Flight& flight, std::span<const Share> shares) {
  for (const Share& share : shares) {
    const int stride = 1 + share.node_count / static_cast<int>(most_nodes_per_flight);
    for (NodeId node = share.first_node; node < share.first_node + share.node_count; node += stride) {
      if (flight.nodes.size() == most_nodes_per_flight) return;
      if (std::ranges::find(flight.nodes, node) == flight.nodes.end()) flight.nodes.push_back(node);
    }
  }
}

std::vector<Flight> merged(const Playback& playback, const Owners& owners, std::span<const Playback::Event> events,
                           Flight::Leg leg, bool by_owner) {
  std::vector<Flight> flights;
  for (const Playback::Event& event : events) {
    const Attempt& job = playback.attempt(event.attempt);
    const bool backfilled = leg == Flight::Leg::ToNodes && job.started_by == StartedBy::Backfill;
    const int owner = owners.slot_of(event.attempt);
    const auto same_owner = [&](const Flight& other) { return owners.slot_of(other.attempt) == owner; };
    auto flight = std::ranges::find_if(flights, [&](const Flight& other) {
      return other.backfilled == backfilled && (!by_owner || same_owner(other));
    });
    if (flight == flights.end()) {
      if (flights.size() == most_flights_per_slice) return merged(playback, owners, events, leg, false);
      flight = flights.insert(flight, {.leg = leg, .attempt = event.attempt, .jobs = 0, .backfilled = backfilled});
    }
    ++flight->jobs;
    flight->one_owner = flight->one_owner && same_owner(*flight);
    if (leg == Flight::Leg::ToNodes) add_nodes(*flight, playback.run().history.shares_of(job));
  }
  return flights;
}

/// Too many to look at each: the backfilled and the others are counted, and a few lend their nodes.
std::vector<Flight> crowd(const Playback& playback, std::span<const Playback::Event> events, Flight::Leg leg) {
  std::vector<Flight> flights;
  const auto is_backfilled = [&](const Playback::Event& event) {
    return leg == Flight::Leg::ToNodes && playback.attempt(event.attempt).started_by == StartedBy::Backfill;
  };
  const int overtaking =
      events.back().backfilled_so_far - events.front().backfilled_so_far + (is_backfilled(events.front()) ? 1 : 0);
  for (const bool backfilled : {false, true}) {
    Flight flight{.leg = leg,
                  .attempt = events.front().attempt,
                  .jobs = backfilled ? overtaking : static_cast<int>(events.size()) - overtaking,
                  .one_owner = false,
                  .backfilled = backfilled};
    for (std::size_t i = 0; leg == Flight::Leg::ToNodes && i < events.size();
         i += events.size() / most_nodes_per_flight)
      add_nodes(flight, playback.run().history.shares_of(playback.attempt(events[i].attempt)));
    if (flight.jobs > 0) flights.push_back(std::move(flight));
  }
  return flights;
}

Seconds landing_time(const Attempt& job, Flight::Leg leg, Seconds flight_time) {
  // A job that hardly waits must reach the queue in time to leave it again.
  return leg == Flight::Leg::ToNodes ? job.start : std::min(job.submit, job.start - flight_time);
}

double place_in_queue(const Playback& playback, std::span<const QueueRow> rows, AttemptId job) {
  const auto row = std::ranges::find_if(rows, [&](const QueueRow& r) { return share_a_row(playback, r.attempt, job); });
  if (row != rows.end()) return row->place;
  return rows.empty() ? 0 : rows.back().place + rows.back().height;
}

}  // namespace

std::vector<Flight> flights_at(const Playback& playback, const Owners& owners, std::span<const QueueRow> rows,
                               Seconds now, Seconds flight_time) {
  std::vector<Flight> flights;
  const Seconds slice = flight_time / slices_per_flight;
  const double first_slice = std::floor(now / slice);
  for (const Flight::Leg leg : {Flight::Leg::ToQueue, Flight::Leg::ToNodes}) {
    const int slices_ahead = leg == Flight::Leg::ToQueue ? 2 * slices_per_flight : slices_per_flight;
    for (int i = slices_ahead; i >= 0; --i) {
      const Interval when{slice * (first_slice + i), slice * (first_slice + i + 1)};
      const auto events = leg == Flight::Leg::ToQueue ? playback.submissions(when) : playback.starts(when);
      for (Flight& flight : events.size() > most_told_apart ? crowd(playback, events, leg)
                                                            : merged(playback, owners, events, leg, true)) {
        flight.progress = 1 - (landing_time(playback.attempt(flight.attempt), leg, flight_time) - now) / flight_time;
        if (flight.progress < 0 || flight.progress >= 1) continue;
        flight.place = place_in_queue(playback, rows, flight.attempt);
        flights.push_back(std::move(flight));
      }
    }
  }
  return flights;
}

}  // namespace twinrack::gui
