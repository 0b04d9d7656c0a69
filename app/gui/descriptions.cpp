#include "app/gui/descriptions.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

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
  std::string text = counted(group.cores, "core");
  if (group.gpu_count() > 0) text += ", " + counted(group.gpu_count(), "GPU");
  if (cluster.slurm.memory_is_consumable) text += ", " + format_memory(group.memory);
  return text;
}

std::string fabric_text(const Fabric& fabric) {
  return fmt::format("fabric, {:g} Gb/s, {:g} µs", fabric.bandwidth.value * 8 / 1e9, fabric.latency.value * 1e6);
}

std::string storage_text(const Storage& storage) {
  return fmt::format("storage, {:g} TB", storage.capacity.value / 1e12);
}

std::string describe_job(const Playback& playback, AttemptId id, Seconds now) {
  const Attempt& job = playback.attempt(id);
  const std::optional<JobState> state = playback.state_at(id, now);
  std::string status(state ? to_string(*state) : "About to be submitted");
  if (state == JobState::Pending) status = waiting_text(playback, id, now);
  if (state == JobState::Running || state == JobState::Suspended) status = running_text(playback, id, now);
  return fmt::format("Job {} {}\n{}\n{}\n{}", to_string(job.id), one_line(job.name.str()), who_text(job),
                     resources_text(playback.run().cluster, job), status);
}

std::string describe_node(const Playback& playback, const ClusterFrame& frame, NodeId node) {
  const Run& run = playback.run();
  const NodeGroup& group = run.cluster.group_of(node);
  int cores = 0, gpus = 0;
  Mebibytes memory;
  for (const Holding& holding : frame.holdings(node)) {
    cores += holding.cores;
    memory += run.history.shares[holding.share].memory;
    gpus += std::popcount(run.history.shares[holding.share].gpus);
  }
  std::string text = fmt::format("Node {}\n{}, holding {} of {}", one_line(run.cluster.nodes[node].name),
                                 counted(std::ssize(frame.holdings(node)), "job"), cores, counted(group.cores, "core"));
  if (group.gpu_count() > 0) text += fmt::format(", {} of {}", gpus, counted(group.gpu_count(), "GPU"));
  if (run.cluster.slurm.memory_is_consumable) {
    text += fmt::format(", {} of {}", format_memory(memory), format_memory(group.memory));
  }
  return text + condition_text(playback, node, frame.now);
}

std::string describe_group(const Cluster& cluster, int group, long long node_count) {
  return fmt::format("{}\n{}, each with {}", one_line(cluster.groups[group].name), counted(node_count, "node"),
                     hardware_text(cluster, cluster.groups[group]));
}

std::string describe_owner(std::string_view name, const OwnerLoad& load) {
  return fmt::format("{}\n{} running on {}, {} pending", one_line(name), counted(load.running, "job"),
                     counted(load.cpus, "CPU"), grouped(load.pending));
}

std::string describe_reason(const WaitCount& count) {
  return fmt::format("{}: {}\nA job has this reason when {}.", count.first.code.str(), counted(count.jobs, "job"),
                     meaning(count.first.reason));
}

std::string describe_cluster(const Playback& playback, const ClusterFrame& frame) {
  return fmt::format("{}: {} running, {} pending, {} suspended",
                     counted(std::ssize(playback.run().cluster.nodes), "node"), grouped(frame.running),
                     grouped(frame.pending), grouped(frame.suspended));
}

std::vector<std::string> run_notes(const Run& run) {
  std::vector<std::string> notes;
  const std::vector<Attempt>& attempts = run.history.attempts;
  if (const auto rejected = std::ranges::count(attempts, JobState::Rejected, &Attempt::state); rejected > 0) {
    const Attempt& first = *std::ranges::find(attempts, JobState::Rejected, &Attempt::state);
    notes.push_back(fmt::format("Rejected: {} (the first with: {})", counted(rejected, "job"), first.reason.str()));
  }
  for (const LeftOut& jobs : run.left_out) {
    notes.push_back(fmt::format("Left out: {} ({})", counted(jobs.count, "job"), jobs.cause));
  }
  notes.insert(notes.end(), run.history.refused_commands.begin(), run.history.refused_commands.end());
  notes.insert(notes.end(), run.notes.begin(), run.notes.end());
  return notes;
}

}  // namespace twinrack::gui
