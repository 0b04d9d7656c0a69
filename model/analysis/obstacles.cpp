#include "model/analysis/obstacles.hpp"

#include <algorithm>
#include <bit>

namespace twinrack {
namespace {

bool keeps_nodes_for_its_user(const Run& run, const Attempt& job) {
  const Partition* partition = run.cluster.find_partition(job.partition);
  return run.history.requests[job.request].exclusive == Exclusive::User ||
         (partition != nullptr && partition->exclusive_user);
}

}  // namespace

ObstacleFinder::ObstacleFinder(const Playback& playback, AttemptId attempt)
    : playback_(playback),
      run_(playback.run()),
      job_(playback.attempt(attempt)),
      selector_(run_.cluster),
      check_(run_, job_, selector_),
      owners_matter_(std::ranges::count(run_.history.requests, Exclusive::User, &ResourceRequest::exclusive) > 0 ||
                     std::ranges::any_of(run_.cluster.partitions, &Partition::exclusive_user)) {}

std::vector<ObstacleFinder::Change> ObstacleFinder::changes_during(Interval when) const {
  std::vector<Change> changes{{when.from}};
  const auto add = [&](Seconds at, AttemptId attempt, int sign, bool cores_only) {
    if (at <= when.to) changes.push_back({at, attempt, sign, cores_only});
  };
  for (const AttemptId id : playback_.allocated_during(when)) {
    const Attempt& other = playback_.attempt(id);
    add(other.start, id, 1, false);
    add(other.end, id, -1, false);
    // The cores of a preempted job stay its own; those of one that an admin suspends are free.
    for (const Interruption& stop : playback_.interruptions_of(id)) {
      if (!stop.suspended || stop.by != no_attempt) continue;
      add(stop.when.from, id, -1, true);
      add(stop.when.to, id, 1, true);
    }
  }
  const auto look_again = [&](Interval period) {
    for (const Seconds at : {period.from, period.to}) {
      if (when.contains(at)) changes.push_back({at});
    }
  };
  for (const Outage& outage : run_.history.outages) look_again(outage.when);
  for (const Reservation& reserved : run_.history.reservations) {
    look_again({reserved.when.from - job_.time_limit, reserved.when.to});
  }
  // Ends come before starts, so that a GPU that changes hands is left as taken.
  std::ranges::stable_sort(changes, {}, [](const Change& change) { return std::pair(change.at.value, change.sign); });
  return changes;
}

void ObstacleFinder::apply(const Change& change, Books& books) const {
  if (change.attempt == no_attempt) return;
  const std::span<const Share> shares = run_.history.shares_of(playback_.attempt(change.attempt));
  if (change.cores_only) {
    change.sign > 0 ? books.take_cores(shares) : books.release_cores(shares);
  } else {
    change.sign > 0 ? books.take(shares) : books.release(shares);
  }
}

NodeSet ObstacleFinder::out_of_service_at(Seconds moment) const {
  NodeSet nodes(run_.cluster.nodes.size());
  for (const int index : playback_.outages_at(moment))
    nodes.insert(run_.history.outages[index].node, run_.history.outages[index].node + 1);
  return nodes;
}

void ObstacleFinder::close_owned_nodes(Seconds moment, NodeSet& nodes) const {
  for (const AttemptId id : playback_.allocated_at(moment)) {
    const Attempt& other = playback_.attempt(id);
    if (other.user == job_.user || !(shape().exclusive_user || keeps_nodes_for_its_user(run_, other))) continue;
    for (const Share& share : run_.history.shares_of(other)) nodes.erase(share.first_node, end_node(share));
  }
}

Obstacle ObstacleFinder::classify(const Books& books, Seconds moment) {
  check_.find_open_nodes(moment, out_of_service_at(moment));
  const Obstacle obstacle = check_.obstacle(books);
  if (obstacle != Obstacle::None || !owners_matter_) return obstacle;
  NodeSet unowned = check_.open();
  close_owned_nodes(moment, unowned);
  return check_.fits(shape(), books, unowned) ? Obstacle::None : Obstacle::Owned;
}

std::vector<AttemptId> ObstacleFinder::holders_at(Seconds moment, Obstacle obstacle) const {
  std::vector<std::pair<std::int64_t, AttemptId>> held;
  for (const AttemptId id : playback_.allocated_at(moment)) {
    std::int64_t amount = 0;
    for (const Share& share : run_.history.shares_of(playback_.attempt(id))) {
      const std::int64_t each = obstacle == Obstacle::Memory ? share.memory.value
                                : obstacle == Obstacle::Gpus ? std::popcount(share.gpus)
                                                             : share.cpus;
      check_.open().for_each_run(share.first_node, end_node(share),
                                 [&](NodeId run, NodeId end) { amount += each * (end - run); });
    }
    if (amount > 0) held.emplace_back(-amount, id);
  }
  std::ranges::sort(held);
  std::vector<AttemptId> holders(held.size());
  std::ranges::transform(held, holders.begin(), [](const auto& holder) { return holder.second; });
  return holders;
}

std::vector<ObstacleFinder::Spell> ObstacleFinder::spells(Interval when) {
  std::vector<Spell> spells;
  Books books = selector_.idle();
  const std::vector<Change> changes = changes_during(when);
  for (std::size_t i = 0; i < changes.size(); ++i) {
    apply(changes[i], books);
    const Seconds at = changes[i].at;
    if (!when.contains(at) || (i + 1 < changes.size() && changes[i + 1].at == at)) continue;
    const Obstacle obstacle = classify(books, at);
    if (!spells.empty() && spells.back().obstacle == obstacle) continue;
    if (!spells.empty()) spells.back().when.to = at;
    spells.push_back({{at, when.to}, obstacle});
  }
  return spells;
}

Situation ObstacleFinder::situation_at(Seconds moment) {
  Books books = selector_.idle();
  for (const Change& change : changes_during({moment, moment})) apply(change, books);
  const Obstacle obstacle = classify(books, moment);
  const auto [free, most_on_a_node] =
      check_.measure(books, obstacle == Obstacle::Reserved ? check_.up() : check_.open());
  Situation situation{obstacle, free, most_on_a_node, check_.find_open_nodes(moment, out_of_service_at(moment))};
  for (const int index : playback_.outages_at(moment)) {
    const NodeId node = run_.history.outages[index].node;
    if (shape().nodes.contains(node)) situation.out_of_service.push_back(node);
  }
  std::ranges::sort(situation.out_of_service);
  if (situation.obstacle <= Obstacle::Scattered) situation.holders = holders_at(moment, situation.obstacle);
  return situation;
}

}  // namespace twinrack
