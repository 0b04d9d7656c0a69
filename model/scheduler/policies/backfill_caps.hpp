#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <tuple>
#include <utility>

#include "model/scheduler/controller/entry.hpp"

namespace twinrack {

/// Counts the jobs that a cycle tests, against bf_max_job_test, bf_max_job_user and their relatives.
class BackfillCaps {
public:
  enum class Reached : std::uint8_t { No, Maybe, Yes };

  explicit BackfillCaps(const SchedulerSettings& settings)
      : settings_(settings),
        has_own_caps_(std::min({settings.bf_max_job_user_part, settings.bf_max_job_part, settings.bf_max_job_assoc,
                                settings.bf_max_job_user}) != no_limit) {}

  void clear() {
    all_ = {};
    own_.clear();
  }

  bool has_own() const { return has_own_caps_; }
  Reached overall() const { return all_.against(settings_.bf_max_job_test); }
  /// The caps on the entry's user, association and partition.
  Reached own(const Entry& entry) {
    Reached reached = Reached::No;
    for_each_own(entry, [&](const Count& count, int cap) { reached = std::max(reached, count.against(cap)); });
    return reached;
  }

  /// Adds to the jobs that are surely tested, and to those that may be.
  void add(const Entry& entry, int surely, int maybe) {
    const auto add_to = [&](Count& count, int) { count = {count.surely + surely, count.maybe + maybe}; };
    add_to(all_, 0);
    for_each_own(entry, add_to);
  }

private:
  struct Count {
    int surely = 0, maybe = 0;

    Reached against(int cap) const {
      if (surely >= cap) return Reached::Yes;
      return surely + maybe >= cap ? Reached::Maybe : Reached::No;
    }
  };
  using Whose = std::tuple<int, std::uint32_t, int>;

  template <class Visit>
  void for_each_own(const Entry& entry, Visit visit) {
    if (!has_own_caps_) return;
    const std::uint32_t user = entry.owner->user.number();
    const int partition = entry.shape->partition;
    const std::array<std::pair<int, Whose>, 4> caps{{
        {settings_.bf_max_job_user_part, {0, user, partition}},
        {settings_.bf_max_job_part, {1, 0, partition}},
        {settings_.bf_max_job_assoc, {2, user, entry.owner->member.association}},
        {settings_.bf_max_job_user, {3, user, 0}},
    }};
    for (const auto& [cap, whose] : caps) {
      if (cap != no_limit) visit(own_[whose], cap);
    }
  }

  const SchedulerSettings& settings_;
  bool has_own_caps_;
  Count all_;
  std::map<Whose, Count> own_;
};

}  // namespace twinrack
