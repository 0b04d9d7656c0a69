#include "model/scheduler/placement/picking.hpp"

#include <algorithm>

namespace twinrack {

void split_into_nodes(std::vector<Offer>& offers) {
  if (std::ranges::all_of(offers, [](const Offer& offer) { return offer.count == 1; })) return;
  std::vector<Offer> nodes;
  for (Offer offer : offers) {
    const NodeId end = offer.first + offer.count;
    for (offer.count = 1; offer.first < end; ++offer.first) nodes.push_back(offer);
  }
  offers = std::move(nodes);
}

void Picking::start(const Shape& shape, const Cluster& cluster, int wanted_nodes) {
  shape_ = &shape;
  cluster_ = &cluster;
  picks_.clear();
  cpus_ = shape.min_cpus;
  gpus_ = shape.job_gpus;
  min_nodes_ = shape.min_nodes;
  wanted_nodes_ = wanted_nodes;
  nodes_allowed_ = shape.max_nodes;
}

void Picking::record(const Offer& offer, NodeId first, int count, int cpus) {
  cpus_ -= std::int64_t{cpus} * count;
  gpus_ -= std::int64_t{offer.gpus} * count;
  min_nodes_ -= count;
  wanted_nodes_ -= count;
  nodes_allowed_ -= count;
  if (!picks_.empty()) {
    Offer& last = picks_.back();
    if (last.vacancy == offer.vacancy && last.cpus == cpus && last.first + last.count == first) {
      last.count += count;
      return;
    }
  }
  picks_.push_back({first, count, cpus, offer.gpus, offer.size, offer.rank, offer.vacancy});
}

void Picking::take(Offer& offer, bool spare_last_node) {
  if (offer.taken) return;
  offer.taken = true;
  const int threads = std::min(cluster_->groups[offer.vacancy->group].cpus_per_core, shape_->usable_threads);
  const NodeId end = offer.first + offer.count;
  for (NodeId node = offer.first; node < end && !finished();) {
    if (spare_last_node && nodes_allowed_ == 1 && offer.cpus < cpus_) return;
    // One core's worth is held back for each further node that the job must have.
    const std::int64_t room = cpus_ - std::int64_t{std::max(min_nodes_ - 1, 0)} * threads;
    const int cpus = shape_->whole_nodes || room >= offer.cpus
                         ? offer.cpus
                         : static_cast<int>(std::max<std::int64_t>(room, shape_->node_min_cpus));
    const std::int64_t filled = room > offer.cpus ? room / offer.cpus : 1;
    const int count =
        static_cast<int>(std::max<std::int64_t>(1, std::min<std::int64_t>({filled, end - node, nodes_allowed_ - 1})));
    record(offer, node, count, cpus);
    node += count;
  }
}

/// Round-robin, a core's worth at a time, after each node has had one task.
void Picking::deal_tasks(std::int64_t tasks) {
  split_into_nodes(picks_);
  const int cpus_per_task = shape_->cpus_per_task;
  std::vector<int> dealt(picks_.size(), 1);
  tasks -= std::ssize(picks_);
  for (int round = 1; tasks > 0; ++round) {
    for (std::size_t i = 0; i < picks_.size() && tasks > 0; ++i) {
      const int per_core = std::max(1, cluster_->groups[picks_[i].vacancy->group].cpus_per_core / cpus_per_task);
      const int level = std::min(round * per_core, picks_[i].cpus / cpus_per_task);
      const int more = static_cast<int>(std::min<std::int64_t>(level - dealt[i], tasks));
      dealt[i] += more;
      tasks -= more;
    }
  }
  for (std::size_t i = 0; i < picks_.size(); ++i) picks_[i].cpus = dealt[i] * cpus_per_task;
}

void Picking::deal_gpus() {
  if (shape_->task_gpus > 0 || shape_->node_gpus > 0) {
    for (Offer& pick : picks_) {
      pick.gpus = std::max(shape_->node_gpus, pick.cpus / shape_->cpus_per_task * shape_->task_gpus);
    }
    return;
  }
  // --gpus: one on each node, then the rest on the first nodes.
  split_into_nodes(picks_);
  int rest = shape_->job_gpus - static_cast<int>(picks_.size());
  for (Offer& pick : picks_) {
    pick.gpus = 1 + std::min(pick.gpus - 1, rest);
    rest -= pick.gpus - 1;
  }
}

void Picking::place(Placement& placement) {
  if (picks_.size() > 1) std::ranges::sort(picks_, {}, &Offer::first);
  const int cpus_per_task = shape_->cpus_per_task;
  std::int64_t nodes = 0;
  std::int64_t room = 0;
  for (Offer& pick : picks_) {
    if (cpus_per_task > 1) pick.cpus -= pick.cpus % cpus_per_task;
    nodes += pick.count;
    room += std::int64_t{pick.cpus} * pick.count;
  }
  const std::int64_t cpus = std::max(shape_->min_cpus, nodes * shape_->node_min_cpus);
  if (room > cpus && (!shape_->whole_nodes || shape_->task_gpus > 0)) deal_tasks(cpus / cpus_per_task);
  if (!shape_->gpu_masks.empty()) deal_gpus();

  placement.clear();
  for (const Offer& pick : picks_) {
    Share share = share_on(*shape_, cluster_->groups[pick.vacancy->group], *pick.vacancy, pick.cpus, pick.gpus);
    Share* last = placement.empty() ? nullptr : &placement.back();
    if (last != nullptr && end_node(*last) == pick.first && last->cores == share.cores && last->cpus == share.cpus &&
        last->memory == share.memory && last->gpus == share.gpus) {
      last->node_count += pick.count;
    } else {
      share.first_node = pick.first;
      share.node_count = pick.count;
      placement.push_back(share);
    }
  }
}

}  // namespace twinrack
