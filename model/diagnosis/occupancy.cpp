#include "model/diagnosis/occupancy.hpp"

#include <bit>

namespace twinrack {

Occupancy::Occupancy(const Run& run)
    : run_(run),
      differences_(run.cluster.nodes.size() + 1),
      outages_(run.cluster.nodes.size()),
      reservations_(run.cluster.nodes.size()) {
  for (int group = 0; group < std::ssize(run.cluster.groups); ++group)
    empty_.push_back(Vacancy::idle(run.cluster, group));
}

void Occupancy::hold(const Attempt& job, int sign) {
  for (const Share& share : run_.history.shares_of(job)) {
    for (const auto& [node, by] : {std::pair{share.first_node, sign}, {end_node(share), -sign}}) {
      Difference& difference = differences_[node];
      difference.cores += share.cores * by;
      difference.memory += share.memory * by;
      difference.gpus ^= share.gpus;
    }
    cores_ += std::int64_t{share.cores} * share.node_count * sign;
    gpus_ += std::int64_t{std::popcount(share.gpus)} * share.node_count * sign;
  }
}

void Occupancy::suspend(const Interruption& stop, int sign) {
  for (const Share& share : run_.history.shares_of(run_.history.attempts[stop.attempt])) {
    for (const auto& [node, by] : {std::pair{share.first_node, sign}, {end_node(share), -sign}}) {
      differences_[node].cores -= share.cores * by;
      if (stop.by != no_attempt) differences_[node].lent_cores += share.cores * by;
    }
    cores_ -= std::int64_t{share.cores} * share.node_count * sign;
  }
}

void Occupancy::take_out(const Outage& outage, int sign) {
  outages_[outage.node] += sign;
  closures_ += sign;
}

void Occupancy::reserve(const Reservation& reservation, int sign) {
  for (const NodeId node : reservation.nodes) reservations_[node] += sign;
  closures_ += sign;
}

NodeSnapshot Occupancy::snapshot() const {
  const std::vector<Node>& nodes = run_.cluster.nodes;
  NodeSnapshot snapshot{.out_of_service = NodeSet(nodes.size()), .reserved = NodeSet(nodes.size())};
  std::vector<Vacancy> idle(nodes.size());
  Difference held;
  bool any_lent = false;
  for (NodeId node = 0; node < std::ssize(nodes); ++node) {
    const Difference& difference = differences_[node];
    held = {held.cores + difference.cores, 0, held.memory + difference.memory, held.gpus ^ difference.gpus};
    any_lent = any_lent || difference.lent_cores != 0;
    idle[node] = empty_[nodes[node].group];
    idle[node].take({.cores = held.cores, .memory = held.memory, .gpus = held.gpus});
    if (outages_[node] > 0) snapshot.out_of_service.insert(node, node + 1);
    if (reservations_[node] > 0) snapshot.reserved.insert(node, node + 1);
  }
  snapshot.books = snapshot.idle = Books(idle);
  if (!any_lent) return snapshot;
  int lent = 0;
  for (std::size_t node = 0; node < nodes.size(); ++node) idle[node].cores -= lent += differences_[node].lent_cores;
  snapshot.books = Books(idle);
  return snapshot;
}

}  // namespace twinrack
