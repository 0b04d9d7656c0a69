#pragma once

#include <vector>

#include "model/analysis/playback.hpp"
#include "model/analysis/room_check.hpp"

namespace twinrack {

/// How things stood for the job at one moment.
struct Situation {
  Obstacle obstacle = Obstacle::None;
  Tres free;             ///< On the nodes open to it. `nodes` counts the idle ones.
  Tres most_on_a_node;   ///< Memory counts only where the CPUs and GPUs of one task are free too.
  int reservation = -1;  ///< For Reserved: an index into History::reservations.
  std::vector<NodeId> out_of_service;
  std::vector<AttemptId> holders;  ///< Of what it lacked, those with the most first.
};

/// Follows what kept one job from fitting, over the time that it waited.
class ObstacleFinder {
public:
  struct Spell {
    Interval when;
    Obstacle obstacle = Obstacle::None;
  };

  ObstacleFinder(const Playback& playback, AttemptId attempt);

  const Shape& shape() const { return check_.shape(); }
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
  NodeSet out_of_service_at(Seconds moment) const;
  void close_owned_nodes(Seconds moment, NodeSet& nodes) const;
  Obstacle classify(const Books& books, Seconds moment);
  std::vector<AttemptId> holders_at(Seconds moment, Obstacle obstacle) const;

  const Playback& playback_;
  const Run& run_;
  const Attempt& job_;
  Selector selector_;
  RoomCheck check_;
  bool owners_matter_ = false;
};

}  // namespace twinrack
