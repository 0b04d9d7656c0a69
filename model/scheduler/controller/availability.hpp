#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/scheduler/history.hpp"
#include "model/scheduler/placement/node_set.hpp"

namespace twinrack {

/// Which nodes may take jobs: those that are up, and not inside somebody else's advance reservation.
class Availability {
public:
  struct Reserved {
    Reservation reservation;
    NodeSet nodes;
    Seconds repeat;
    std::size_t record = 0;  ///< Its current occurrence in History::reservations.
    bool over = false;
  };

  /// How long a repeating reservation keeps a run going in which nothing else happens.
  static constexpr Seconds patience_with_repeats = week * 2;

  Availability(const Cluster& cluster, History& history);

  const NodeSet& up() const { return up_; }
  bool restricts() const { return nodes_out_ > 0 || live_reservations_ > 0; }
  void set_health(NodeId node, NodeHealth health, Symbol reason, Seconds now);

  std::span<const Reserved> reservations() const { return reservations_; }
  /// -1 if there is none of that name that is not over.
  int find(Symbol name) const;
  void add(const Reservation& reservation, Seconds repeat);
  void remove(int reservation, Seconds now);
  /// Ends reservations whose time is up, or moves them on if they repeat.
  void advance_to(Seconds now);

  /// Keeps the nodes open to a job that runs `during` in `reservation` (-1 for none). Gives the earliest later start at
  /// which another reservation would be in the way.
  Seconds restrict(NodeSet& nodes, int reservation, Interval during) const;
  /// The first moment past `after` at which a reservation begins or ends. Repeating ones count only up to `horizon`.
  Seconds next_change(Seconds after, Seconds horizon = never) const;

private:
  History& history_;
  NodeSet up_;
  std::vector<int> outage_;  ///< By node: its open entry in History::outages, or -1.
  int nodes_out_ = 0;
  std::vector<Reserved> reservations_;
  int live_reservations_ = 0;
};

}  // namespace twinrack
