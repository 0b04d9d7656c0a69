#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "model/scheduler/accounts/directory.hpp"
#include "model/scheduler/accounts/fair_share.hpp"
#include "model/scheduler/history.hpp"
#include "model/scheduler/placement/shape.hpp"

namespace twinrack {

/// priority/multifactor and priority/basic.
class Priorities {
public:
  /// `in_submit_order` makes all priorities equal, whatever the cluster's settings.
  Priorities(const Cluster& cluster, const Directory& directory, Calendar calendar, bool in_submit_order);

  /// Whether any weight is set, and whether a waiting job's priority changes.
  bool weighted() const { return weighted_; }
  bool changes_with_time() const { return weighted_ && (settings_.age_weight > 0 || settings_.fair_share_weight > 0); }
  /// The moment of the last recalculation, and of the next.
  Seconds last_calculation(Seconds now) const;
  Seconds next_calculation(Seconds now) const { return last_calculation(now) + settings_.calc_period; }

  /// The parts that stay as they are while a job waits, and their sum.
  PriorityParts fixed_parts(const Directory::Membership& member, const Shape& shape, Seconds time_limit,
                            int nice) const;
  static double sum(const PriorityParts& parts);
  double age(Seconds accruing_since, Seconds calculated) const {
    return settings_.age_weight * std::clamp((calculated - accruing_since) / settings_.max_age, 0.0, 1.0);
  }
  double fair_share(int association, Seconds now) {
    return uses_fair_share(association) ? settings_.fair_share_weight * fair_share_.factor(association, now) : 0;
  }
  const FairShare& shares() const { return fair_share_; }
  /// Slurm's priorities are whole numbers from 1.
  static std::uint32_t rounded(double sum) { return static_cast<std::uint32_t>(std::clamp(sum, 1.0, 4'294'967'295.0)); }
  /// With no weights, this leaves room for --nice to move a job either way.
  double base() const { return multifactor_ ? 0 : 2'147'483'648.0; }

  /// A job begins (1) or ceases (-1) to use `tres`.
  void count_usage(const Directory::Membership& member, const Partition& partition, const Tres& tres, int sign,
                   Seconds now);

private:
  bool uses_fair_share(int association) const {
    return weighted_ && settings_.fair_share_weight > 0 && association >= 0;
  }
  double job_size(const Shape& shape, Seconds time_limit) const;

  const Cluster& cluster_;
  const Directory& directory_;
  const PrioritySettings& settings_;
  FairShare fair_share_;
  bool in_submit_order_, multifactor_, weighted_;
  Tres capacity_;
  std::vector<Tres> partition_capacity_;
  double top_association_ = 0, top_partition_ = 0, top_qos_ = 0;
};

}  // namespace twinrack
