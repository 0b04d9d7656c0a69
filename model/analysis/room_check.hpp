#pragma once

#include <cstdint>

#include "model/run/run.hpp"
#include "model/scheduler/placement/selector.hpp"

namespace twinrack {

/// What stood between a queued job and the nodes that could serve it.
enum class Obstacle : std::uint8_t {
  Cpus,       ///< Too few were free.
  Gpus,       ///< Too few were free, or not beside enough CPUs.
  Memory,     ///< CPUs and GPUs were free, but not with enough memory.
  Scattered,  ///< Enough CPUs were free, but not on nodes in the way that it asked.
  Outage,     ///< It would have fitted if no node were down or drained.
  Reserved,   ///< It would have fitted but for an advance reservation.
  Owned,      ///< It would have fitted but for nodes kept for one user.
  None,       ///< It would have fitted: the policy held it back.
};

/// Works out after the fact why a job did not fit, by asking the scheduler's own node selection what would have. A run
/// stores only Slurm's reason codes, which do not tell a lack of memory from a lack of cores.
class RoomCheck {
public:
  struct Room {
    Tres free;            ///< `nodes` counts the idle ones.
    Tres most_on_a_node;  ///< Memory counts only where the CPUs and GPUs of one task are free too.
  };

  /// All three must outlive it.
  RoomCheck(const Run& run, const Attempt& job, Selector& selector);

  const Shape& shape() const { return shape_; }
  const Shape& without_memory() const { return without_memory_; }
  const Shape& cpus_only() const { return cpus_only_; }

  /// Sets `up` and `open`, and gives the first reservation that is in the way or -1.
  int find_open_nodes(Seconds moment, const NodeSet& out_of_service);
  /// The job's nodes that are in service, and those of them on which it would meet no reservation.
  const NodeSet& up() const { return up_; }
  const NodeSet& open() const { return open_; }

  /// On the open nodes. Never Owned, which takes knowing who runs where.
  Obstacle obstacle(const Books& books);
  bool fits(const Shape& shape, const Books& books, const NodeSet& nodes);
  Room measure(const Books& books, const NodeSet& nodes) const;

private:
  const Run& run_;
  const Attempt& job_;
  Selector& selector_;
  Shape shape_, without_memory_, cpus_only_;
  NodeSet up_, open_;
  Placement placement_;
};

}  // namespace twinrack
