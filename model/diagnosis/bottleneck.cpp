#include "model/diagnosis/bottleneck.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "model/analysis/wording.hpp"
#include "model/base/text.hpp"
#include "model/diagnosis/diagnosis.hpp"

/// Jobs that crawl fill the nodes, so that others seem to wait for CPUs. So what slows running jobs is looked at first,
/// and what queued jobs lack only then. The thresholds are conventions; docs/diagnosis.md lists them.
namespace twinrack {
namespace {

using Kind = ClusterBottleneck::Kind;

constexpr double mostly = 0.5;         ///< Of held time, spent on one thing.
constexpr double much_lost = 0.25;     ///< Of held time, lost to other jobs.
constexpr double saturated = 0.85;     ///< Of the file server's bandwidth...
constexpr double some_lost = 0.05;     ///< ...and then this much lost is enough.
constexpr double telling_wait = 0.05;  ///< Of the runtime.
constexpr double close_second = 0.75;  ///< Of the leader's waiting.
constexpr double worth_a_remark = 0.1;

struct KindName {
  std::string_view key, headline;
};
constexpr auto kind_words = std::to_array<KindName>({{"none", "Nothing is a bottleneck."},
                                                     {"cpus", "CPUs are the bottleneck."},
                                                     {"memory", "Memory is the bottleneck."},
                                                     {"gpus", "GPUs are the bottleneck."},
                                                     {"storage", "Storage is the bottleneck."},
                                                     {"network", "The network is the bottleneck."},
                                                     {"memory_bandwidth", "Memory bandwidth is the bottleneck."},
                                                     {"scratch", "The nodes' own disks are the bottleneck."},
                                                     {"limits", "Limits, not hardware, are the bottleneck."},
                                                     {"downtime", "Outages and reservations are the bottleneck."}});

ClusterBottleneck named(Kind kind, std::string text) {
  return {kind, std::string(kind_words.at(static_cast<std::size_t>(kind)).headline), std::move(text)};
}

std::string whole_percent(double share) { return fmt::format("{:.0f}%", share * 100); }

std::optional<ClusterBottleneck> slow_hardware(const HeldTime& held) {
  struct Suspect {
    Activity activity;
    Kind kind;
    std::string_view doing;
  };
  std::optional<ClusterBottleneck> worst;
  double most = 0;
  for (const auto& [activity, kind, doing] : {Suspect{Activity::Storage, Kind::Storage, "on shared storage"},
                                              {Activity::Network, Kind::Network, "on messages"},
                                              {Activity::Memory, Kind::MemoryBandwidth, "on memory traffic"},
                                              {Activity::Scratch, Kind::Scratch, "on local disks"}}) {
    const auto [spent, lost] = held[activity];
    const bool is_storage = activity == Activity::Storage;
    // Memory traffic is a core's own work until neighbours slow it: more nodes bring more of both.
    const bool binds = lost >= much_lost || (spent >= mostly && activity != Activity::Memory) ||
                       (is_storage && held.storage_load >= saturated && lost >= some_lost);
    if (!binds || spent + lost <= most) continue;
    most = spent + lost;
    worst = named(kind, fmt::format("Jobs spent {} of their time {}", whole_percent(spent), doing));
    worst->text +=
        lost >= 0.005 ? fmt::format(", and lost {} of their time there to each other.", whole_percent(lost)) : ".";
    if (is_storage && held.storage_load_in_use < mostly) {
      worst = named(Kind::Network,
                    worst->text + fmt::format(" Their links let them use only {} of the file server's bandwidth.",
                                              whole_percent(held.storage_load_in_use)));
    } else if (is_storage) {
      worst->text += fmt::format(" The file server ran at {} of its bandwidth.", whole_percent(held.storage_load));
    }
  }
  return worst;
}

/// Whether the waiting for a cause is more than a trifle beside the runtime of the jobs that it can befall.
bool is_telling(const Run& run, const Diagnosis& diagnosis, WaitCause cause) {
  double runtime = 0;
  for (const Attempt& job : run.history.attempts) {
    if (job.started() && diagnosis.period.counts_wait_of(job) && (cause != WaitCause::Gpus || job.tres.gpus > 0))
      runtime += (std::min(job.end, run.end) - job.start).value;
  }
  return diagnosis.capacity.waits.of(cause) > runtime * telling_wait;
}

std::string capacity_evidence(const IdleCapacity& capacity, WaitCause cause) {
  const auto share = [](const CapacitySplit& split, double part) { return part / std::max(split.capacity, 1.0); };
  const auto idle = [&](const CapacitySplit& split, IdleCause why) { return share(split, split.mean_idle[why]); };
  const CapacitySplit& scarce = cause == WaitCause::Gpus ? capacity.gpus : capacity.cores;
  const std::string_view noun = cause == WaitCause::Gpus ? "GPUs" : "cores";
  std::string text =
      fmt::format(" {} of the cluster's {} were allocated", whole_percent(share(scarce, scarce.mean_allocated)), noun);
  if (cause == WaitCause::Memory)
    text += fmt::format(", and {} stood idle beside full memory", whole_percent(idle(scarce, IdleCause::Memory)));
  if (cause == WaitCause::Limits)
    text += fmt::format(", and limits kept {} idle", whole_percent(idle(scarce, IdleCause::Limit)));
  text += '.';
  if (const double walled = idle(scarce, IdleCause::Partition); walled >= worth_a_remark) {
    text += fmt::format(" Partition walls kept {} from waiting jobs, and cost nothing to move.", whole_percent(walled));
  } else if (walled > 0 && share(scarce, scarce.mean_allocated) < mostly) {
    text += " Other partitions had room that would have suited waiting jobs.";
  }
  if (const double held = idle(scarce, IdleCause::Held); held >= worth_a_remark)
    text += fmt::format(" Another {} were held for big jobs.", whole_percent(held));
  return text;
}

/// ", mostly in partition gpu", where there is a choice and one has most of it.
std::string place_of(const Run& run, const WaitSplit& waits, WaitCause cause) {
  for (const auto& [partition, own] : waits.by_partition) {
    if (run.cluster.partitions.size() > 1 && own[cause] > waits.of(cause) * mostly)
      return ", mostly in partition " + one_line(run.cluster.partitions[partition].name.str());
  }
  return "";
}

std::optional<ClusterBottleneck> scarce_resource(const Run& run, const Diagnosis& diagnosis) {
  struct Suspect {
    WaitCause cause;
    Kind kind;
    std::string_view words;
  };
  const WaitSplit& waits = diagnosis.capacity.waits;
  auto suspects =
      std::to_array<Suspect>({{WaitCause::Cpus, Kind::Cpus, "for CPUs"},
                              {WaitCause::Memory, Kind::Memory, "for memory"},
                              {WaitCause::Gpus, Kind::Gpus, "for GPUs"},
                              {WaitCause::Limits, Kind::Limits, "on limits, with room to start"},
                              {WaitCause::Downtime, Kind::Downtime, "for nodes that were down or reserved"}});
  std::ranges::stable_sort(suspects, std::greater(), [&](const Suspect& suspect) { return waits.of(suspect.cause); });
  const auto share = [&](const Suspect& suspect) { return waits.of(suspect.cause) / waits.total(); };
  for (const Suspect& suspect : suspects) {
    if (!is_telling(run, diagnosis, suspect.cause)) continue;
    std::string text = fmt::format("{} of all waiting was {}{}", whole_percent(share(suspect)), suspect.words,
                                   place_of(run, waits, suspect.cause));
    const Suspect& next = suspects[&suspect == suspects.data() ? 1 : 0];
    if (share(next) >= worth_a_remark)
      text += fmt::format("; {} was {}{}", whole_percent(share(next)), next.words, place_of(run, waits, next.cause));
    ClusterBottleneck found = named(suspect.kind, text + '.' + capacity_evidence(diagnosis.capacity, suspect.cause));
    if (const double lost = diagnosis.held[Activity::Storage].lost; lost >= worth_a_remark)
      found.text +=
          fmt::format(" Running jobs also lost {} of their time to each other on storage.", whole_percent(lost));
    if (share(next) >= share(suspect) * close_second)
      found.headline.insert(found.headline.size() - 1, ", by a narrow margin");
    return found;
  }
  return std::nullopt;
}

/// Jobs that never start have no wait to count.
std::optional<ClusterBottleneck> stuck_jobs(const Run& run, const Diagnosis& diagnosis) {
  std::int64_t limited = 0;
  std::vector<Reason> last(run.history.attempts.size());
  for (const Wait& wait : run.history.waits) last[wait.attempt] = wait.reason;
  for (std::size_t id = 0; id < last.size(); ++id) {
    const bool on_limit =
        last[id] == Reason::Limit || last[id] == Reason::PartitionTimeLimit || last[id] == Reason::PartitionNodeLimit;
    if (on_limit && run.history.attempts[id].state == JobState::Pending) ++limited;
  }
  if (static_cast<double>(limited) <= worth_a_remark * static_cast<double>(diagnosis.all_jobs.started))
    return std::nullopt;
  return named(Kind::Limits,
               fmt::format("{} asked for more than a limit allows, and never started.", counted(limited, "job")));
}

}  // namespace

std::string_view to_string(ClusterBottleneck::Kind kind) { return kind_words.at(static_cast<std::size_t>(kind)).key; }

ClusterBottleneck find_bottleneck(const Run& run, const Diagnosis& diagnosis) {
  std::optional<ClusterBottleneck> found = slow_hardware(diagnosis.held);
  if (!found) found = scarce_resource(run, diagnosis);
  if (!found) found = stuck_jobs(run, diagnosis);
  const WaitRow& all = diagnosis.all_jobs;
  if (!found) {
    found = named(Kind::None, all.started == 0 ? "No job of the period started."
                                               : "Jobs hardly waited for anything that the cluster lacks." +
                                                     capacity_evidence(diagnosis.capacity, WaitCause::Cpus));
  }
  if (all.not_started > 0)
    found->text += fmt::format(" This leaves out {} that never started.", counted(all.not_started, "job"));
  return *found;
}

}  // namespace twinrack
