#include "model/scheduler/controller/availability.hpp"

#include <algorithm>

namespace twinrack {

Availability::Availability(const Cluster& cluster, History& history)
    : history_(history), up_(cluster.nodes.size()), outage_(cluster.nodes.size(), -1) {
  const auto count = static_cast<NodeId>(cluster.nodes.size());
  up_.insert(0, count);
  for (NodeId node = 0; node < count; ++node) {
    if (cluster.nodes[node].starts_down) set_health(node, NodeHealth::Down, {}, {});
  }
}

void Availability::set_health(NodeId node, NodeHealth health, Symbol reason, Seconds now) {
  int& open = outage_[node];
  if (open >= 0) {
    // Draining a node that is down leaves it down.
    if (health == history_.outages[open].health || health == NodeHealth::Drained) return;
    history_.outages[open].when.to = now;
    open = -1;
    --nodes_out_;
    up_.insert(node, node + 1);
  }
  if (health == NodeHealth::Up) return;
  open = static_cast<int>(history_.outages.size());
  history_.outages.push_back({node, {now}, health, reason});
  ++nodes_out_;
  up_.erase(node, node + 1);
}

int Availability::find(Symbol name) const {
  const auto found = std::ranges::find_if(
      reservations_, [&](const Reserved& reserved) { return !reserved.over && reserved.reservation.name == name; });
  return found == reservations_.end() ? -1 : static_cast<int>(found - reservations_.begin());
}

void Availability::add(const Reservation& reservation, Seconds repeat) {
  reservations_.push_back(
      {reservation, NodeSet(outage_.size(), reservation.nodes), repeat, history_.reservations.size()});
  history_.reservations.push_back(reservation);
  ++live_reservations_;
}

void Availability::remove(int reservation, Seconds now) {
  Reserved& reserved = reservations_[reservation];
  Interval& when = history_.reservations[reserved.record].when;
  when.to = std::clamp(now, when.from, when.to);
  reserved.over = true;
  --live_reservations_;
}

void Availability::advance_to(Seconds now) {
  for (int i = 0; live_reservations_ > 0 && i < std::ssize(reservations_); ++i) {
    Reserved& reserved = reservations_[i];
    Interval& when = reserved.reservation.when;
    while (!reserved.over && when.to <= now) {
      if (reserved.repeat.value == 0) {
        remove(i, now);
      } else {
        when = {when.from + reserved.repeat, when.to + reserved.repeat};
        reserved.record = history_.reservations.size();
        history_.reservations.push_back(reserved.reservation);
      }
    }
  }
}

Seconds Availability::restrict(NodeSet& nodes, int reservation, Interval during) const {
  nodes &= up_;
  Seconds next_obstacle = never;
  if (reservation >= 0) nodes &= reservations_[reservation].nodes;
  for (int i = 0; i < std::ssize(reservations_); ++i) {
    const Reserved& other = reservations_[i];
    // Maintenance overrides the reservations that it overlaps; otherwise a job's own reservation is all that counts.
    if (other.over || i == reservation || (reservation >= 0 && !other.reservation.maintenance)) continue;
    if (other.reservation.when.overlaps(during)) {
      nodes -= other.nodes;
    } else if (other.reservation.when.from >= during.to) {
      next_obstacle = std::min(next_obstacle, other.reservation.when.from - (during.to - during.from));
    }
  }
  return next_obstacle;
}

Seconds Availability::next_change(Seconds after, Seconds horizon) const {
  Seconds next = never;
  for (const Reserved& reserved : reservations_) {
    const Interval when = reserved.reservation.when;
    const Seconds change = when.from > after ? when.from : when.to;
    if (!reserved.over && change > after && (reserved.repeat.value == 0 || change <= horizon))
      next = std::min(next, change);
  }
  return next;
}

}  // namespace twinrack
