#pragma once

#include <cstdint>
#include <vector>

#include "model/scheduler/placement/shape.hpp"

namespace twinrack {

/// Neighbouring nodes that can each give a job the same.
struct Offer {
  NodeId first = 0;
  int count = 1;
  int cpus = 0;
  int gpus = 0;
  int size = 0;
  std::int64_t rank = 0;  ///< Lower is used first: by Weight, then for a GPU job by the most GPUs that it could use.
  const Vacancy* vacancy = nullptr;
  bool taken = false;
};

/// The sum of some offers.
struct Supply {
  std::int64_t cpus = 0, gpus = 0, nodes = 0, size = 0;

  void add(const Offer& offer) {
    cpus += std::int64_t{offer.cpus} * offer.count;
    gpus += std::int64_t{offer.gpus} * offer.count;
    nodes += offer.count;
    size += std::int64_t{offer.size} * offer.count;
  }
};

/// The nodes taken for a job so far, and what it still lacks. The strategies decide only the order of taking.
class Picking {
public:
  void start(const Shape& shape, const Cluster& cluster, int wanted_nodes);

  /// Takes nodes of the offer from its first until the job has what it wants. With `spare_last_node`, the job's last
  /// permitted node is not spent on an offer that would leave it short.
  void take(Offer& offer, bool spare_last_node = false);

  /// Whether `supply` would complete the job.
  bool suffices(const Supply& supply) const {
    return supply.cpus >= cpus_ && supply.gpus >= gpus_ && supply.nodes >= min_nodes_;
  }
  bool acceptable() const { return suffices({}); }
  /// Whether there is no point in taking more.
  bool finished() const { return nodes_allowed_ == 0 || (acceptable() && wanted_nodes_ <= 0); }
  std::int64_t cpus_lacking() const { return cpus_; }
  int nodes_wanted() const { return wanted_nodes_; }

  /// Deals the job's tasks and GPUs to the nodes taken.
  void place(Placement& placement);

private:
  void record(const Offer& offer, NodeId first, int count, int cpus);
  void deal_tasks(std::int64_t tasks);
  void deal_gpus();

  const Shape* shape_ = nullptr;
  const Cluster* cluster_ = nullptr;
  std::vector<Offer> picks_;
  std::int64_t cpus_ = 0, gpus_ = 0;
  int min_nodes_ = 0, wanted_nodes_ = 0, nodes_allowed_ = 0;
};

/// Gives every node an offer of its own.
void split_into_nodes(std::vector<Offer>& offers);

}  // namespace twinrack
