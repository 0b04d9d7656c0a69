#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <tuple>
#include <unordered_map>
#include <vector>

#include <boost/container_hash/hash.hpp>

#include "model/analysis/period.hpp"
#include "model/analysis/room_check.hpp"

namespace twinrack {

/// The pending jobs, in groups that ask for the same and stand alike.
class Backlog {
public:
  enum class Standing : std::uint8_t {
    Leading,    ///< First in its partition.
    Queued,     ///< Behind others.
    Limited,    ///< By its association, QOS or partition.
    Throttled,  ///< By its own array's limit.
    NotReady,   ///< It asks for nothing yet: a dependency, a hold or a begin time.
  };
  struct Group {
    AttemptId example = no_attempt;
    Standing standing = Standing::NotReady;
    int jobs = 0;
    int counted = 0;  ///< Those of `jobs` whose waits the summary counts.
    int place = 0;    ///< In `wanting`.
    std::unique_ptr<RoomCheck> check;
  };

  Backlog(const Run& run, Period period);

  void wait(const Wait& wait);
  void leave(AttemptId attempt);

  /// The groups that have jobs and ask for nodes.
  std::span<Group* const> wanting() const { return wanting_; }
  /// Of the jobs whose waits are counted: those that wait for room or a limit, and those that wait on their own terms.
  int counted_for_room() const { return for_room_; }
  int counted_on_own_terms() const { return on_own_terms_; }

  /// Gives each wanting group its check, with the nodes that are open at this moment. Returns how many were new.
  int prepare(Seconds moment, const NodeSet& out_of_service);
  const Selector& selector() const { return selector_; }

private:
  /// The request, partition, reservation, time limit and standing.
  using Key = std::tuple<int, std::size_t, std::size_t, double, Standing>;

  void count(AttemptId attempt, Group& group, int sign);

  const Run& run_;
  Period period_;
  Selector selector_;
  std::unordered_map<Key, Group, boost::hash<Key>> groups_;
  std::vector<Group*> wanting_;
  std::vector<Group*> group_of_;  ///< By attempt.
  int for_room_ = 0, on_own_terms_ = 0, checks_kept_ = 0;
};

}  // namespace twinrack
