#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/run/run.hpp"
#include "model/scheduler/placement/books.hpp"

namespace twinrack {

/// The nodes at one moment.
struct NodeSnapshot {
  Books books;  ///< As the scheduler keeps them: a preempted job's cores stay its own while it is suspended.
  Books idle;   ///< What no running job holds.
  NodeSet out_of_service, reserved;
};

/// Follows what is held on the nodes. A change costs the same however many nodes it touches; only a snapshot visits
/// all.
class Occupancy {
public:
  explicit Occupancy(const Run& run);

  /// `sign` is 1 where the job, the suspension, the outage or the reservation begins, and -1 where it ends.
  void hold(const Attempt& job, int sign);
  void suspend(const Interruption& stop, int sign);
  void take_out(const Outage& outage, int sign);
  void reserve(const Reservation& reservation, int sign);

  std::int64_t cores() const { return cores_; }
  std::int64_t gpus() const { return gpus_; }
  bool all_open() const { return closures_ == 0; }
  NodeSnapshot snapshot() const;

private:
  /// How a node differs from the one before it.
  struct Difference {
    int cores = 0, lent_cores = 0;
    Mebibytes memory;
    std::uint64_t gpus = 0;  ///< The bits that flip.
  };

  const Run& run_;
  std::vector<Vacancy> empty_;  ///< By node group.
  std::vector<Difference> differences_;
  std::vector<int> outages_, reservations_;  ///< How many each node is in.
  std::int64_t cores_ = 0, gpus_ = 0;
  int closures_ = 0;
};

}  // namespace twinrack
