#include "model/analysis/obstacles.hpp"

#include <algorithm>
#include <bit>

#include "model/scheduler/placement/shaping.hpp"

namespace twinrack {
namespace {

Shape shape_of(const Run& run, const Attempt& job, Selector& selector) {
  const Partition* partition = run.cluster.find_partition(job.partition);
  const int index = partition == nullptr ? 0 : static_cast<int>(partition - run.cluster.partitions.data());
  const ResourceRequest& request = run.history.requests[job.request];
  Shape shape = shape_request(request, index, false, selector);
  // It was queued, so its QOS must lift the partition's MaxNodes.
  return shape.impossible.empty() ? shape : shape_request(request, index, true, selector);
}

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
      shape_(shape_of(run_, job_, selector_)),
      without_memory_(shape_),
      owners_matter_(std::ranges::count(run_.history.requests, Exclusive::User, &ResourceRequest::exclusive) > 0 ||
                     std::ranges::any_of(run_.cluster.partitions, &Partition::exclusive_user)) {
  without_memory_.memory_per = MemoryPer::Default;
  cpus_only_ = without_memory_;
  cpus_only_.gpu_masks.clear();
  cpus_only_.job_gpus = cpus_only_.node_gpus = cpus_only_.task_gpus = cpus_only_.cpus_per_gpu = 0;
}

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

int ObstacleFinder::find_open_nodes(Seconds moment) {
  const History& history = run_.history;
  const auto nodes_of = [&](const Reservation& reserved) { return NodeSet(run_.cluster.nodes.size(), reserved.nodes); };
  up_ = shape_.nodes;
  for (const int index : playback_.reservations_at(moment)) {
    if (history.reservations[index].name == job_.reservation) up_ &= nodes_of(history.reservations[index]);
  }
  for (const int index : playback_.outages_at(moment))
    up_.erase(history.outages[index].node, history.outages[index].node + 1);

  open_ = up_;
  int first = -1;
  for (int index = 0; index < std::ssize(history.reservations); ++index) {
    const Reservation& other = history.reservations[index];
    const bool applies = job_.reservation.empty() || (other.maintenance && other.name != job_.reservation);
    if (!applies || other.when.to <= moment || other.when.from - job_.time_limit > moment) continue;
    open_ -= nodes_of(other);
    if (first < 0 && open_ != up_) first = index;
  }
  return first;
}

void ObstacleFinder::close_owned_nodes(Seconds moment, NodeSet& nodes) const {
  for (const AttemptId id : playback_.allocated_at(moment)) {
    const Attempt& other = playback_.attempt(id);
    if (other.user == job_.user || !(shape_.exclusive_user || keeps_nodes_for_its_user(run_, other))) continue;
    for (const Share& share : run_.history.shares_of(other)) nodes.erase(share.first_node, end_node(share));
  }
}

bool ObstacleFinder::fits(const Shape& shape, const Books& books, const NodeSet& nodes) {
  return selector_.select(shape, books, nodes, placement_);
}

Obstacle ObstacleFinder::classify(const Books& books, Seconds moment) {
  find_open_nodes(moment);
  if (fits(shape_, books, open_)) {
    if (!owners_matter_) return Obstacle::None;
    NodeSet unowned = open_;
    close_owned_nodes(moment, unowned);
    return fits(shape_, books, unowned) ? Obstacle::None : Obstacle::Owned;
  }
  if (open_ != shape_.nodes) {
    // What would stop it on an idle cluster comes before what other jobs hold.
    if (!fits(shape_, selector_.idle(), up_)) return Obstacle::Outage;
    if (!fits(shape_, selector_.idle(), open_) || fits(shape_, books, up_)) return Obstacle::Reserved;
    if (job_.reservation.empty() && fits(shape_, books, shape_.nodes)) return Obstacle::Outage;
  }
  if (fits(without_memory_, books, open_)) return Obstacle::Memory;
  Situation situation;
  measure(books, open_, situation);
  if (!shape_.gpu_masks.empty() && (situation.free.gpus < shape_.least.gpus || fits(cpus_only_, books, open_))) {
    return Obstacle::Gpus;
  }
  return situation.free.cpus < shape_.least.cpus ? Obstacle::Cpus : Obstacle::Scattered;
}

void ObstacleFinder::measure(const Books& books, const NodeSet& nodes, Situation& situation) const {
  books.for_each([&](const Vacancy& vacancy, NodeId first, NodeId end) {
    nodes.for_each_run(first, end, [&](NodeId run, NodeId run_end) {
      const NodeGroup& group = run_.cluster.groups[vacancy.group];
      const std::int64_t count = run_end - run;
      const std::int64_t cpus = std::int64_t{std::max(0, vacancy.cores)} * group.cpus_per_core;
      const std::int64_t gpus =
          shape_.gpu_masks.empty() ? 0 : std::popcount(vacancy.gpus & shape_.gpu_masks[vacancy.group]);
      situation.free += {cpus * count, vacancy.memory * count, gpus * count, cpus == group.cpus() ? count : 0};
      Tres& most = situation.most_on_a_node;
      most.cpus = std::max(most.cpus, cpus);
      most.gpus = std::max(most.gpus, gpus);
      if (cpus > 0 && offer_on(without_memory_, group, vacancy).cpus > 0)
        most.memory = std::max(most.memory, vacancy.memory);
    });
  });
}

std::vector<AttemptId> ObstacleFinder::holders_at(Seconds moment, Obstacle obstacle) const {
  std::vector<std::pair<std::int64_t, AttemptId>> held;
  for (const AttemptId id : playback_.allocated_at(moment)) {
    std::int64_t amount = 0;
    for (const Share& share : run_.history.shares_of(playback_.attempt(id))) {
      const std::int64_t each = obstacle == Obstacle::Memory ? share.memory.value
                                : obstacle == Obstacle::Gpus ? std::popcount(share.gpus)
                                                             : share.cpus;
      open_.for_each_run(share.first_node, end_node(share),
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
  Situation situation{.obstacle = classify(books, moment), .reservation = find_open_nodes(moment)};
  measure(books, situation.obstacle == Obstacle::Reserved ? up_ : open_, situation);
  for (const int index : playback_.outages_at(moment)) {
    const NodeId node = run_.history.outages[index].node;
    if (shape_.nodes.contains(node)) situation.out_of_service.push_back(node);
  }
  std::ranges::sort(situation.out_of_service);
  if (situation.obstacle <= Obstacle::Scattered) situation.holders = holders_at(moment, situation.obstacle);
  return situation;
}

}  // namespace twinrack
