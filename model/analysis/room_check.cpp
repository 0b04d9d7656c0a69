#include "model/analysis/room_check.hpp"

#include <algorithm>
#include <bit>

#include "model/scheduler/placement/shaping.hpp"

namespace twinrack {
namespace {

Shape shape_of(const Run& run, const Attempt& job, Selector& selector) {
  const std::string_view names = job.partition.str();
  const Partition* partition = run.cluster.find_partition(Symbol(names.substr(0, names.find(','))));
  const int index = partition == nullptr ? 0 : static_cast<int>(partition - run.cluster.partitions.data());
  const ResourceRequest& request = run.history.requests[job.request];
  Shape shape = shape_request(request, index, false, selector);
  // It was queued, so its QOS must lift the partition's MaxNodes.
  return shape.impossible.empty() ? shape : shape_request(request, index, true, selector);
}

}  // namespace

RoomCheck::RoomCheck(const Run& run, const Attempt& job, Selector& selector)
    : run_(run), job_(job), selector_(selector), shape_(shape_of(run, job, selector)), without_memory_(shape_) {
  without_memory_.memory_per = MemoryPer::Default;
  cpus_only_ = without_memory_;
  cpus_only_.gpu_masks.clear();
  cpus_only_.job_gpus = cpus_only_.node_gpus = cpus_only_.task_gpus = cpus_only_.cpus_per_gpu = 0;
}

int RoomCheck::find_open_nodes(Seconds moment, const NodeSet& out_of_service) {
  const std::vector<Reservation>& reservations = run_.history.reservations;
  const auto nodes_of = [&](const Reservation& reserved) { return NodeSet(run_.cluster.nodes.size(), reserved.nodes); };
  up_ = shape_.nodes;
  for (const Reservation& reserved : reservations) {
    if (reserved.name == job_.reservation && reserved.when.contains(moment)) up_ &= nodes_of(reserved);
  }
  up_ -= out_of_service;

  open_ = up_;
  int first = -1;
  const Reservation* previous = nullptr;
  for (int index = 0; index < std::ssize(reservations); ++index) {
    const Reservation& other = reservations[index];
    const bool applies = job_.reservation.empty() || (other.maintenance && other.name != job_.reservation);
    if (!applies || other.when.to <= moment || other.when.from - job_.time_limit > moment) continue;
    if (previous != nullptr && previous->nodes == other.nodes) continue;
    previous = &other;
    open_ -= nodes_of(other);
    if (first < 0 && open_ != up_) first = index;
  }
  return first;
}

bool RoomCheck::fits(const Shape& shape, const Books& books, const NodeSet& nodes) {
  return selector_.select(shape, books, nodes, placement_);
}

Obstacle RoomCheck::obstacle(const Books& books) {
  if (fits(shape_, books, open_)) return Obstacle::None;
  if (open_ != shape_.nodes) {
    // What would stop it on an idle cluster comes before what other jobs hold.
    if (!fits(shape_, selector_.idle(), up_)) return Obstacle::Outage;
    if (!fits(shape_, selector_.idle(), open_) || fits(shape_, books, up_)) return Obstacle::Reserved;
    if (job_.reservation.empty() && fits(shape_, books, shape_.nodes)) return Obstacle::Outage;
  }
  if (fits(without_memory_, books, open_)) return Obstacle::Memory;
  const Tres free = measure(books, open_).free;
  if (!shape_.gpu_masks.empty() && (free.gpus < shape_.least.gpus || fits(cpus_only_, books, open_)))
    return Obstacle::Gpus;
  return free.cpus < shape_.least.cpus ? Obstacle::Cpus : Obstacle::Scattered;
}

RoomCheck::Room RoomCheck::measure(const Books& books, const NodeSet& nodes) const {
  Room room;
  books.for_each([&](const Vacancy& vacancy, NodeId first, NodeId end) {
    nodes.for_each_run(first, end, [&](NodeId run, NodeId run_end) {
      const NodeGroup& group = run_.cluster.groups[vacancy.group];
      const std::int64_t count = run_end - run;
      const std::int64_t cpus = std::int64_t{std::max(0, vacancy.cores)} * group.cpus_per_core;
      const std::int64_t gpus =
          shape_.gpu_masks.empty() ? 0 : std::popcount(vacancy.gpus & shape_.gpu_masks[vacancy.group]);
      room.free += {cpus * count, vacancy.memory * count, gpus * count, cpus == group.cpus() ? count : 0};
      Tres& most = room.most_on_a_node;
      most.cpus = std::max(most.cpus, cpus);
      most.gpus = std::max(most.gpus, gpus);
      if (cpus > 0 && offer_on(without_memory_, group, vacancy).cpus > 0)
        most.memory = std::max(most.memory, vacancy.memory);
    });
  });
  return room;
}

}  // namespace twinrack
