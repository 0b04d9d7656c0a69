#pragma once

#include <cstdint>
#include <vector>

#include "model/analysis/playback.hpp"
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

/// How things stood for the job at one moment.
struct Situation {
  Obstacle obstacle = Obstacle::None;
  Tres free;             ///< On the nodes open to it. `nodes` counts the idle ones.
  Tres most_on_a_node;   ///< Memory counts only where the CPUs and GPUs of one task are free too.
  int reservation = -1;  ///< For Reserved: an index into History::reservations.
  std::vector<NodeId> out_of_service;
  std::vector<AttemptId> holders;  ///< Of what it lacked, those with the most first.
};

/// Works out after the fact why a job did not fit, by asking the scheduler's own node selection what would have. A run
/// stores only Slurm's reason codes, which do not tell a lack of memory from a lack of cores.
class ObstacleFinder {
public:
  struct Spell {
    Interval when;
    Obstacle obstacle = Obstacle::None;
  };

  ObstacleFinder(const Playback& playback, AttemptId attempt);

  const Shape& shape() const { return shape_; }
  /// Neighbouring spells differ. `when` must be finite.
  std::vector<Spell> spells(Interval when);
  Situation situation_at(Seconds moment);

private:
  struct Change {
    Seconds at;
    AttemptId attempt = no_attempt;  ///< None if only the open nodes change.
    int sign = 0;
    bool cores_only = false;
  };

  std::vector<Change> changes_during(Interval when) const;
  void apply(const Change& change, Books& books) const;
  /// Sets `up_` and `open_`, and gives the first reservation that is in the way or -1.
  int find_open_nodes(Seconds moment);
  void close_owned_nodes(Seconds moment, NodeSet& nodes) const;
  Obstacle classify(const Books& books, Seconds moment);
  bool fits(const Shape& shape, const Books& books, const NodeSet& nodes);
  void measure(const Books& books, const NodeSet& nodes, Situation& situation) const;
  std::vector<AttemptId> holders_at(Seconds moment, Obstacle obstacle) const;

  const Playback& playback_;
  const Run& run_;
  const Attempt& job_;
  Selector selector_;
  Shape shape_, without_memory_, cpus_only_;
  bool owners_matter_ = false;
  NodeSet up_, open_;
  Placement placement_;
};

}  // namespace twinrack
