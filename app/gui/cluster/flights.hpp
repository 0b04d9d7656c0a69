#pragma once

#include <span>
#include <vector>

#include "app/gui/cluster/cluster_frame.hpp"

namespace twinrack::gui {

/// The jobs that are on their way at `now`, if each leg of the journey takes `flight_time`. However many events there
/// are, there are at most a few dozen flights: events that are close in time travel together.
std::vector<Flight> flights_at(const Playback& playback, const Owners& owners, std::span<const QueueRow> rows,
                               Seconds now, Seconds flight_time);

}  // namespace twinrack::gui
