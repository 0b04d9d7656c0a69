#include "model/analysis/wording.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/base/hostlist.hpp"
#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"

namespace twinrack {

std::string_view meaning(Reason reason) {
  switch (reason) {
    case Reason::None: return "the scheduler has not looked at it yet";
    case Reason::Resources: return "it is next in line, but what it needs is not free";
    case Reason::Priority: return "jobs ahead of it come first";
    case Reason::Dependency: return "it depends on another job";
    case Reason::DependencyNeverSatisfied: return "its dependency can no longer be met";
    case Reason::BeginTime: return "its earliest start has not come";
    case Reason::JobHeldUser: return "its user holds it";
    case Reason::JobHeldAdmin: return "an admin holds it";
    case Reason::JobArrayTaskLimit: return "its array is running as many tasks as it may";
    case Reason::Reservation: return "its reservation is not available";
    case Reason::ReqNodeNotAvail: return "nodes that it needs are down, drained or reserved";
    case Reason::PartitionTimeLimit: return "its time limit is longer than the partition allows";
    case Reason::PartitionNodeLimit: return "its node count is outside what the partition allows";
    case Reason::PartitionConfig: return "the partition cannot give it what it asks for";
    case Reason::PartitionDown: return "its partition is down";
    case Reason::PartitionInactive: return "its partition is inactive";
    case Reason::Limit: return "it has reached a limit of its account, user or QOS";
    case Reason::CancelledInLog: return "the log shows it waiting until it was cancelled";
  }
  return "";
}

std::string percent(double fraction) { return fmt::format("{:.1f}%", fraction * 100); }

std::string one_line(std::string_view text) {
  constexpr std::size_t longest = 80;
  std::size_t length = std::min(text.size(), longest);
  while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;  // Whole UTF-8 characters.
  std::string line(text.substr(0, length));
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' '; }, ' ');
  return length < text.size() ? line + "…" : line;
}

std::string job_text(const Attempt& job) {
  std::vector<std::string> parts;
  for (const Symbol part : {job.name, job.user}) {
    if (!part.empty()) parts.push_back(one_line(part.str()));
  }
  return "job " + to_string(job.id) + (parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, ", ")));
}

std::string who_text(const Attempt& job) {
  std::vector<std::string> parts;
  for (const auto& [label, value] :
       {std::pair("user", job.user), {"account", job.account}, {"partition", job.partition}}) {
    if (!value.empty()) parts.push_back(fmt::format("{} {}", label, one_line(value.str())));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string resources_text(const Cluster& cluster, const Attempt& job) {
  std::string text = counted(job.tres.cpus, "CPU");
  if (cluster.slurm.memory_is_consumable) text += ", " + format_memory(job.tres.memory);
  if (job.tres.gpus > 0) text += ", " + counted(job.tres.gpus, "GPU");
  return text + (job.time_limit == never ? ", no time limit" : ", for up to " + format_duration(job.time_limit));
}

std::string hostlist_of(const Cluster& cluster, std::span<const NodeId> nodes) {
  std::vector<std::string> names;
  names.reserve(nodes.size());
  for (const NodeId node : nodes) names.push_back(cluster.nodes[node].name);
  return compress_hostlist(names);
}

std::string nodes_text(const Run& run, const Attempt& job) {
  if (job.started_by == StartedBy::Login) {
    const Symbol other_login = run.history.requests[job.request].required_nodes;
    return other_login.empty() ? "the login node" : one_line(other_login.str());
  }
  constexpr int most_listed = 256;
  if (job.tres.nodes > most_listed) return counted(job.tres.nodes, "node");
  std::vector<NodeId> nodes;
  for (const Share& share : run.history.shares_of(job)) {
    for (int i = 0; i < share.node_count; ++i) nodes.push_back(share.first_node + i);
  }
  return one_line(hostlist_of(run.cluster, nodes));
}

std::string some_jobs_text(const Run& run, std::span<const AttemptId> jobs) {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> names;
  for (const AttemptId id : jobs.first(std::min(jobs.size(), most_named)))
    names.push_back(job_text(run.history.attempts[id]));
  if (jobs.size() > most_named) names.push_back(counted(std::ssize(jobs) - std::ssize(names), "other"));
  if (names.size() < 2) return names.empty() ? "" : names.front();
  return fmt::format("{} and {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

std::string measurement_text(const ProgramRecord& program) {
  if (!program.failure.empty())
    return fmt::format("{}: failed on real cores: {}", program.name.str(), program.failure.str());
  return fmt::format("{}: measured {}, predicted {} ({:+.0f}%)", program.name.str(),
                     format_amount(program.measured.value, "s"), format_amount(program.predicted.value, "s"),
                     100 * (program.predicted / std::max(program.measured, Seconds{1e-6}) - 1));
}

std::string moment_text(const Run& run, Seconds moment) { return run.calendar.format(moment, "%a %d %b %T"); }

}  // namespace twinrack
