#pragma once

#include <cstdint>
#include <vector>

#include "model/base/calendar.hpp"
#include "model/cluster/accounting.hpp"

namespace twinrack {

/// Each association's past usage, and the fair-share factor that follows from it. As in Slurm, usage is brought up to
/// date once in each PriorityCalcPeriod; here only for the periods in which somebody asks.
class FairShare {
public:
  /// The associations' `usage` is that of the moment `as_of`, and stays so until then.
  FairShare(const std::vector<Association>& associations, const PrioritySettings& settings, Calendar calendar,
            Seconds as_of = {});

  /// From `now`, the association uses `billing` more (or less) each second.
  void change_rate(int association, double billing, Seconds now);
  /// From 0 to 1, as of the last calculation.
  double factor(int association, Seconds now);
  /// By association, its own and that of all below it, as of the last calculation.
  std::vector<double> usage(Seconds now);

private:
  struct Meter {
    double usage = 0;    ///< Decayed, at the start of `period_`.
    double accrued = 0;  ///< From then until `since`.
    double rate = 0;
    int jobs = 0;
    Seconds since;
  };

  std::int64_t period_of(Seconds moment) const;
  Seconds start_of(std::int64_t period) const { return settings_.calc_period * static_cast<double>(period); }
  /// The first period since the last reset of usage.
  std::int64_t first_period_counted(std::int64_t period) const;
  /// Each association's own usage at the start of a later period.
  void project(std::int64_t period, std::vector<double>& usage) const;
  void calculate();
  void rank_siblings(std::vector<int>& siblings, bool tied, int& rank, int& next_rank);
  void apply_classic_formula();

  const std::vector<Association>& associations_;
  PrioritySettings settings_;
  Calendar calendar_;
  Seconds as_of_;
  std::vector<Meter> meters_;
  std::int64_t period_ = 0;

  /// The tree without the accounts that have Fairshare=parent: their children count as their parent's.
  std::vector<int> parent_;
  std::vector<std::vector<int>> children_;
  std::vector<double> level_shares_;  ///< A fraction of the siblings' shares.
  int users_ = 0;

  std::int64_t calculated_ = -1;
  std::vector<double> usage_, level_, factors_;
};

}  // namespace twinrack
