#include "model/scheduler/placement/selector.hpp"

#include <algorithm>
#include <tuple>

namespace twinrack {
namespace {

bool is_required(const Shape& shape, const Offer& offer) {
  return std::ranges::binary_search(shape.required, offer.first);
}

Offer offer_of(const Shape& shape, const NodeGroup& group, const Vacancy& vacancy) {
  const NodeOffer offer = offer_on(shape, group, vacancy);
  const int wanted = shape.node_gpus > 0 ? shape.node_gpus : shape.job_gpus;
  const int gpus = wanted > 0 ? std::min(offer.gpus, wanted) : offer.gpus;
  return {.cpus = offer.cpus,
          .gpus = gpus,
          .size = offer.size,
          .rank = (std::int64_t{group.weight} + 1) * (max_gpus_per_node + 1) - (shape.whole_nodes ? offer.gpus : gpus)};
}

/// The most that `count` of the offered nodes hold.
std::int64_t most_in(std::vector<Offer>& offers, std::int64_t count, int Offer::*amount) {
  std::ranges::sort(offers, std::greater{}, amount);
  std::int64_t total = 0;
  for (const Offer& offer : offers) {
    const std::int64_t nodes = std::min<std::int64_t>(count, offer.count);
    total += nodes * (offer.*amount);
    count -= nodes;
  }
  return total;
}

}  // namespace

Selector::Selector(const Cluster& cluster) : cluster_(cluster), idle_(cluster), topology_(cluster) {
  for (const Partition& partition : cluster.partitions) partitions_.emplace_back(cluster.nodes.size(), partition.nodes);
}

bool Selector::adds_up(const Shape& shape, const Books& books, const NodeSet& nodes) {
  if (books.free_cores() < shape.least_cores || shape.min_nodes > shape.max_nodes) return false;
  for (const NodeId node : shape.required) {
    if (!nodes.contains(node) || offer_on(shape, cluster_.group_of(node), books.at(node)).cpus == 0) return false;
  }

  offers_.clear();
  Supply supply;
  // Most nodes with room are idle, and so make the same offer.
  const Vacancy* known = nullptr;
  Offer offer;
  books.for_each_with(shape.least_room.cores, nodes, [&](const Vacancy& vacancy, NodeId first, NodeId end) {
    if (known == nullptr || *known != vacancy) offer = offer_of(shape, cluster_.groups[vacancy.group], vacancy);
    known = &vacancy;
    while (offer.cpus > 0 && first < end) {
      const NodeId gap = nodes.first_not_in(first + 1, end);
      // Field by field: to read back a whole offer that was just written in parts stalls the processor.
      Offer& added = offers_.emplace_back();
      added.first = first;
      added.count = gap - first;
      added.cpus = offer.cpus;
      added.gpus = offer.gpus;
      added.size = offer.size;
      added.rank = offer.rank;
      added.vacancy = known;
      supply.add(added);
      first = nodes.first_in(gap, end);
    }
  });
  if (supply.cpus < shape.min_cpus || supply.gpus < shape.job_gpus || supply.nodes < shape.min_nodes) return false;

  const bool any_nodes_do =
      std::int64_t{shape.max_nodes} * shape.node_min_cpus >= shape.min_cpus && shape.max_nodes >= shape.job_gpus;
  if (any_nodes_do || supply.nodes <= shape.max_nodes) return true;
  by_size_ = offers_;
  return most_in(by_size_, shape.max_nodes, &Offer::cpus) >= shape.min_cpus &&
         (shape.job_gpus == 0 || most_in(by_size_, shape.max_nodes, &Offer::gpus) >= shape.job_gpus);
}

bool Selector::pick(const Shape& shape) {
  const bool in_tree = !topology_.trees().empty() && !shape.contiguous;
  const bool serial_at_end =
      cluster_.slurm.scheduler.pack_serial_at_end && shape.min_cpus == 1 && shape.wanted_nodes == 1;
  const bool by_order = !shape.contiguous && (shape.spread || serial_at_end || cluster_.slurm.least_loaded_nodes);
  if (in_tree || by_order || !shape.required.empty()) split_into_nodes(offers_);

  const std::int64_t most_nodes = std::min<std::int64_t>(shape.max_nodes, shape.min_cpus / shape.node_min_cpus);
  picking_.start(shape, cluster_,
                 shape.spread ? std::max(shape.min_nodes, static_cast<int>(most_nodes)) : shape.wanted_nodes);
  if (!shape.required.empty()) {
    for (Offer& offer : offers_) {
      if (is_required(shape, offer)) picking_.take(offer);
    }
  }

  if (by_order) {
    const auto order = [&](const Offer& offer) {
      if (shape.spread) return std::tuple(offer.rank, 0, offer.first);
      return cluster_.slurm.least_loaded_nodes ? std::tuple(offer.rank, -offer.vacancy->cores, offer.first)
                                               : std::tuple(offer.rank, 0, -offer.first);
    };
    std::ranges::sort(offers_, {}, order);
    for (Offer& offer : offers_) picking_.take(offer, true);
  } else if (in_tree) {
    topology_.pick(offers_, picking_);
  } else {
    best_fit_.pick(offers_, shape.contiguous, picking_);
  }
  return picking_.acceptable();
}

/// Small nodes can use up a job's node count before it has its CPUs. Leaves out the smallest, then the next, and so on.
bool Selector::pick_without_smallest(const Shape& shape) {
  split_into_nodes(offers_);
  const auto size = [&](const Offer& offer) { return is_required(shape, offer) ? no_limit : offer.cpus + offer.gpus; };
  while (std::ssize(offers_) > shape.min_nodes) {
    std::ranges::sort(offers_, {}, &Offer::first);
    const int smallest = size(*std::ranges::min_element(offers_, {}, size));
    auto spare = std::ssize(offers_) - shape.min_nodes;
    std::size_t kept = 0;
    for (Offer& offer : offers_) {
      offer.taken = false;
      if (size(offer) != smallest || spare-- <= 0) offers_[kept++] = offer;
    }
    offers_.resize(kept);
    if (pick(shape)) return true;
  }
  return false;
}

bool Selector::select_within(const Shape& shape, const Books& books, const NodeSet& nodes, Placement& placement) {
  if (!adds_up(shape, books, nodes) || !(pick(shape) || pick_without_smallest(shape))) return false;
  picking_.place(placement);
  return true;
}

bool Selector::adds_up_in_a_tree(const Shape& shape, const Books& books, const NodeSet& nodes) {
  return topology_.trees().empty() ||
         any_tree(nodes, in_tree_, [&](const NodeSet& within) { return adds_up(shape, books, within); });
}

bool Selector::select(const Shape& shape, const Books& books, const NodeSet& nodes, Placement& placement) {
  const auto select_among = [&](const NodeSet& among) {
    return any_tree(among, in_tree_,
                    [&](const NodeSet& within) { return select_within(shape, books, within, placement); });
  };
  if (shape.choices.empty()) return select_among(nodes);
  return std::ranges::any_of(shape.choices,
                             [&](const NodeSet& choice) { return select_among((in_choice_ = nodes) &= choice); });
}

}  // namespace twinrack
