#pragma once

#include <functional>
#include <vector>

#include "model/base/hostlist.hpp"
#include "model/commands/twin/messages.hpp"
#include "model/run/resumable_playout.hpp"

namespace twinrack {

/// Tells how a playout stands. Without details, a job is told of only when its state changes or its script may have
/// gone on.
class Observer {
public:
  explicit Observer(Playout& playout);
  /// Jobs that are over go to `send_part` a few thousand at a time.
  TwinAnswer describe(bool with_details, const std::function<void(const TwinAnswer&)>& send_part);

private:
  struct Watched {
    AttemptId attempt = no_attempt;
    JobIndex job = 0;
    int place = 0;  ///< In ClusterState::jobs.
    std::optional<JobState> told;
    /// By reading, with the steps that had ended then. A script is gone through again only when another has.
    std::vector<std::pair<std::size_t, Performance>> performed;
  };
  struct Tally {
    Seconds core_time, suspended;
    Mebibytes peak_memory;
    double priority = 0;  ///< When last sampled.
  };

  void catch_up();
  bool has_gone_on(const Watched& watched) const;
  JobRecord record_of(Watched& watched);
  void add_priority(JobIndex job, JobRecord& record);
  void add_usage(const Watched& watched, JobRecord& record);
  void add_script(Watched& watched, const Script& script, JobRecord& record);
  /// `jobs` are those of `watched_`.
  void add_plans(std::vector<JobRecord>& jobs) const;
  SiteState site() const;
  Symbol names_of(std::span<const Share> shares) const;

  Playout& playout_;
  Controller& controller_;
  HostlistPrinter printer_;
  std::vector<Watched> watched_;
  std::vector<Tally> tallies_;  ///< By attempt.
  int places_ = 0;
  std::size_t effort_ = 0;
  std::vector<bool> is_seen_;  ///< By job.
  std::size_t attempts_seen_, stints_seen_ = 0, programs_seen_ = 0, priorities_seen_ = 0;
};

}  // namespace twinrack
