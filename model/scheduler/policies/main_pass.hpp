#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/scheduler/controller/controller.hpp"
#include "model/scheduler/controller/queue_walk.hpp"

namespace twinrack {

/// Starts jobs in the order of the queue. The first that finds no room holds up the rest of its partition, and keeps
/// other partitions off those nodes. This is all of FCFS, the first half of EASY, and Slurm's main scheduler.
/// It also gives every queued job its reason.
class MainPass {
public:
  explicit MainPass(Controller& controller) : controller_(controller) {}

  /// Looks at up to `depth` jobs, and tells whether that was all that could start.
  bool run(int depth = no_limit);
  /// Gives reasons and starts nothing.
  void explain_only();

private:
  struct Lane {
    JobIndex blocked_by = -1;
    int unvisited = 0;
    int tried = 0;
  };

  /// Why a job stays in the queue. `None` if it was not tried.
  struct Verdict {
    Reason reason = Reason::None;
    JobIndex blocker = -1;
    const Limit* limit = nullptr;
  };

  void begin();
  /// Nothing if the entry left the queue.
  std::optional<Verdict> visit(const Entry& entry);
  Verdict no_room(const Entry& entry, const NodeSet& usable);
  bool blocks_lane(const Entry& entry, const NodeSet& usable, bool fits_when_idle);
  void close(const NodeSet& nodes, JobIndex by);
  /// Passes the jobs that share the verdict, and tells how many they were.
  int pass_over(QueueWalk& walk, const Verdict& verdict, bool counts_jobs);
  void give_reason(const Entry& entry, const Verdict& verdict);
  void settle_the_rest();

  Controller& controller_;
  std::uint32_t number_ = 0;
  bool may_start_ = true;
  std::vector<Lane> lanes_;
  int unvisited_in_open_lanes_ = 0;
  NodeSet closed_;
  JobIndex closed_by_ = -1;
  NodeSet usable_, open_;
  Placement placement_;
};

}  // namespace twinrack
