#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string_view>

/// Why capacity stood idle, and why jobs waited. docs/diagnosis.md defines each cause.
namespace twinrack {

/// In the order in which a chart stacks them, on top of what is allocated.
enum class IdleCause : std::uint8_t { Memory, Cpus, Gpus, Held, Limit, Partition, Reserved, Down, NoDemand };
enum class WaitCause : std::uint8_t { Cpus, Memory, Gpus, Limits, Downtime, OwnTerms, Scheduler };

struct CauseName {
  std::string_view key;  ///< For programs.
  std::string_view label;
};

inline constexpr auto idle_causes = std::to_array<CauseName>({{"stranded_by_memory", "Stranded by memory"},
                                                              {"stranded_by_cpus", "Stranded by CPUs"},
                                                              {"stranded_by_gpus", "Stranded by GPUs"},
                                                              {"held_for_a_big_job", "Held for a big job"},
                                                              {"blocked_by_a_limit", "Blocked by a limit"},
                                                              {"partition_walls", "Partition walls"},
                                                              {"reserved", "Reserved"},
                                                              {"down", "Down"},
                                                              {"no_demand", "No demand"}});

inline constexpr auto wait_causes = std::to_array<CauseName>({{"cpus", "CPUs"},
                                                              {"memory", "Memory"},
                                                              {"gpus", "GPUs"},
                                                              {"limits", "Limits"},
                                                              {"downtime", "Outages and reservations"},
                                                              {"own_terms", "Dependencies and holds"},
                                                              {"scheduler", "The scheduler's next pass"}});

/// A value for each cause, by the cause or by its place among the names.
template <class Cause, std::size_t count, class Value>
struct PerCause : std::array<Value, count> {
  Value& operator[](Cause cause) { return this->data()[static_cast<std::size_t>(cause)]; }
  const Value& operator[](Cause cause) const { return this->data()[static_cast<std::size_t>(cause)]; }
  using std::array<Value, count>::operator[];
};

template <class Value = double>
using PerIdleCause = PerCause<IdleCause, idle_causes.size(), Value>;
using PerWaitCause = PerCause<WaitCause, wait_causes.size(), double>;

/// Waiting, in jobs or in job-seconds.
struct WaitSplit {
  PerWaitCause direct{};  ///< What the job itself lacked, as `explain` has it.
  /// What a job ahead of it lacked, where it would have fitted; and what it lacked besides, where a limit stopped it.
  PerWaitCause indirect{};
  std::map<int, PerWaitCause> by_partition;  ///< Both together, of the waiting for room and on limits.

  double of(std::size_t cause) const { return direct[cause] + indirect[cause]; }
  double of(WaitCause cause) const { return direct[cause] + indirect[cause]; }
  double total() const {
    double sum = 0;
    for (std::size_t cause = 0; cause < direct.size(); ++cause) sum += of(cause);
    return sum;
  }
};

}  // namespace twinrack
