#include "app/gui/core/descriptions.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "model/analysis/runtime_causes.hpp"
#include "model/analysis/wording.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack::gui {
namespace {

std::string waiting_text(const Playback& playback, AttemptId id, Seconds now) {
  const Attempt& job = playback.attempt(id);
  const Wait wait = playback.wait_at(id, now);
  std::string text =
      fmt::format("PENDING for {}\n{}: {}", format_duration(now - job.submit), wait.code.str(), meaning(wait.reason));
  if (!wait.detail.empty()) text += fmt::format(" ({})", one_line(wait.detail.str()));
  return text + (job.started() ? "\nStarts " + clock_text(playback.run(), job.start) : "\nNever starts in this run");
}

std::string running_text(const Playback& playback, AttemptId id, Seconds now) {
  const Attempt& job = playback.attempt(id);
  const bool suspended = playback.is_suspended(id, now);
  return fmt::format("{} on {}\nStarted {}{}{}", suspended ? "SUSPENDED" : "RUNNING", nodes_text(playback.run(), job),
                     clock_text(playback.run(), job.start), job.started_by == StartedBy::Backfill ? " by backfill" : "",
                     job.start > job.submit ? ", after waiting " + format_duration(job.start - job.submit) : "");
}

std::string use_text(const RunData& data, AttemptId id, Seconds now) {
  const Stint* const stint = data.playback.stint_at(id, now);
  if (stint == nullptr || !data.use.is_known(id)) return "";
  const ActualUse::Use use = data.use.at(id, now);
  std::string text =
      fmt::format("\nBusy with {}, on {:.0f}% of its cores", to_string(stint->activity), 100 * use.cores);
  if (data.playback.attempt(id).tres.gpus > 0) text += fmt::format(" and {:.0f}% of its GPUs", 100 * use.gpus);
  return stint->bytes > 0 ? text + ", at " + format_amount(rate_of(*stint).value, "B/s") : text;
}

std::string condition_text(const Playback& playback, NodeId node, Seconds now) {
  const Run& run = playback.run();
  std::string text;
  for (const int index : playback.outages_at(now)) {
    const Outage& outage = run.history.outages[index];
    if (outage.node != node) continue;
    text += fmt::format("\n{} since {}{}{}", outage.health == NodeHealth::Down ? "DOWN" : "DRAINED",
                        clock_text(run, outage.when.from), outage.reason.empty() ? "" : ": ",
                        one_line(outage.reason.str()));
  }
  for (const int index : playback.reservations_at(now)) {
    const Reservation& reservation = run.history.reservations[index];
    if (!std::ranges::binary_search(reservation.nodes, node)) continue;
    text += "\nReserved for " + one_line(reservation.name.str());
    if (reservation.when.to != never) text += " until " + clock_text(run, reservation.when.to);
  }
  return text;
}

}  // namespace

std::string clock_text(const Run& run, Seconds moment) { return run.calendar.format(moment, "%a %H:%M"); }

std::string grouped(long long count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string size_text(const Attempt& job) {
  return job.tres.gpus > 0 ? counted(job.tres.gpus, "GPU") : counted(job.tres.cpus, "CPU");
}

std::string hardware_text(const Cluster& cluster, const NodeGroup& group) {
  std::string text =
      (group.gpu_count() > 0 ? counted(group.gpu_count(), "GPU") + ", " : "") + counted(group.cores, "core");
  if (cluster.slurm.memory_is_consumable) text += ", " + format_memory(group.memory);
  return text;
}

std::string job_status(const RunData& data, AttemptId id, Seconds now) {
  const Playback& playback = data.playback;
  const Attempt& job = playback.attempt(id);
  const std::optional<JobState> state = playback.state_at(id, now);
  if (!state) return "Not submitted until " + clock_text(data.run(), job.submit);
  if (state == JobState::Pending) return waiting_text(playback, id, now);
  if (state == JobState::Rejected) return "REJECTED: " + one_line(job.reason.str());
  if (state == JobState::Running || state == JobState::Suspended)
    return running_text(playback, id, now) + use_text(data, id, now);
  return fmt::format("{} at {}", to_string(*state), clock_text(data.run(), job.end));
}

std::string describe_job(const RunData& data, AttemptId id, Seconds now) {
  const Attempt& job = data.playback.attempt(id);
  return fmt::format("Job {} {}\n{}\n{}\n{}", to_string(job.id), one_line(job.name.str()), who_text(job),
                     resources_text(data.run().cluster, job), job_status(data, id, now));
}

const Share* share_on(const Playback& playback, AttemptId id, NodeId node) {
  for (const Share& share : playback.run().history.shares_of(playback.attempt(id))) {
    if (share.first_node <= node && node < share.first_node + share.node_count) return &share;
  }
  return nullptr;
}

std::vector<AttemptId> jobs_on(const Playback& playback, NodeId node, Seconds now) {
  std::vector<AttemptId> jobs = playback.allocated_at(now);
  std::erase_if(jobs, [&](AttemptId id) { return share_on(playback, id, node) == nullptr; });
  return jobs;
}

std::string describe_node(const Playback& playback, NodeId node, Seconds now) {
  const Run& run = playback.run();
  const NodeGroup& group = run.cluster.group_of(node);
  const std::vector<AttemptId> jobs = jobs_on(playback, node, now);
  int cores = 0, gpus = 0;
  Mebibytes memory;
  for (const AttemptId id : jobs) {
    const Share& share = *share_on(playback, id, node);
    cores += playback.is_suspended(id, now) ? 0 : share.cores;
    memory += share.memory;
    gpus += std::popcount(share.gpus);
  }
  std::string text = fmt::format("Node {}\n{}, holding {} of {}", one_line(run.cluster.nodes[node].name),
                                 counted(std::ssize(jobs), "job"), cores, counted(group.cores, "core"));
  if (group.gpu_count() > 0) text += fmt::format(", {} of {}", gpus, counted(group.gpu_count(), "GPU"));
  if (run.cluster.slurm.memory_is_consumable) {
    text += fmt::format(", {} of {}", format_memory(memory), format_memory(group.memory));
  }
  return text + condition_text(playback, node, now);
}

}  // namespace twinrack::gui
