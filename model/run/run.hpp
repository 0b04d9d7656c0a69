#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/base/calendar.hpp"
#include "model/cluster/cluster.hpp"
#include "model/scheduler/history.hpp"
#include "model/scheduler/policy.hpp"
#include "model/workload/workload.hpp"

namespace twinrack {

/// A finished simulation: all that views, tables and explanations draw on.
struct Run {
  std::string title;
  Policy policy = Policy::Slurm;
  std::uint64_t seed = 1;
  Cluster cluster;
  std::string platform_yaml;  ///< How `cluster` is stored.
  Calendar calendar;
  std::optional<Interval> steady_period;
  std::vector<LeftOut> left_out;
  std::vector<std::string> notes;
  History history;
  Seconds end;  ///< When the last thing happened.
  DemandMode demand;
};

}  // namespace twinrack
