#pragma once

#include <unordered_map>
#include <vector>

#include "model/base/hostlist.hpp"
#include "model/commands/twin/messages.hpp"
#include "model/run/resumable_playout.hpp"

namespace twinrack {

/// Tells how a playout stands. A job that is over is told of once.
class Observer {
public:
  explicit Observer(Playout& playout);
  void describe(TwinAnswer& answer);

private:
  struct Watched {
    AttemptId attempt = no_attempt;
    JobIndex job = 0;
    int place = 0;  ///< In ClusterState::jobs.
    /// By reading, with the steps that had ended then. A script is gone through again only when another has.
    std::vector<std::pair<std::size_t, Performance>> performed;
  };
  struct Tally {
    Seconds core_time, suspended;
    Mebibytes peak_memory;
    double priority = 0;  ///< When last sampled.
  };

  void catch_up();
  JobRecord record_of(Watched& watched);
  void add_priority(JobIndex job, JobRecord& record);
  void add_usage(const Watched& watched, JobRecord& record);
  void add_script(Watched& watched, const Script& script, JobRecord& record) const;
  void add_plans(TwinAnswer& answer) const;
  void add_cluster(ClusterState& state) const;
  Symbol names_of(std::span<const Share> shares) const;

  Playout& playout_;
  Controller& controller_;
  HostlistPrinter printer_;
  std::vector<Watched> watched_;
  std::vector<Tally> tallies_;  ///< By attempt.
  int places_ = 0;
  std::vector<bool> is_seen_;  ///< By job.
  std::size_t attempts_seen_, stints_seen_ = 0, programs_seen_ = 0, priorities_seen_ = 0;
};

}  // namespace twinrack
