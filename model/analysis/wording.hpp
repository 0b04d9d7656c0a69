#pragma once

#include <span>
#include <string>
#include <string_view>

#include "model/run/run.hpp"

/// Phrases about jobs that the command line and the window share. All are plain text.
namespace twinrack {

/// What one of Slurm's reason codes says of a job: "jobs ahead of it come first".
std::string_view meaning(Reason reason);

/// "12.3%"
std::string percent(double fraction);

/// Users' text may hold line ends, which must not pass for lines of ours, and may be of any length.
std::string one_line(std::string_view text);

/// "job 12 (fit, alice)"
std::string job_text(const Attempt& job);
/// "user alice, account physics, partition cpu"
std::string who_text(const Attempt& job);
/// "8 CPUs, 16 GB, 1 GPU, for up to 2 h"
std::string resources_text(const Cluster& cluster, const Attempt& job);
/// "n[1-4],gpu1"
std::string hostlist_of(const Cluster& cluster, std::span<const NodeId> nodes);
/// Where it ran: a host list, a count where that would be long, or a login node.
std::string nodes_text(const Run& run, const Attempt& job);
/// "job 12 (fit, alice), job 13 (fit, bob), job 14 (load, bob) and 5 others"
std::string some_jobs_text(const Run& run, std::span<const AttemptId> jobs);
/// For a kernel in the loop: its call, and its measured time beside the predicted one.
std::string measurement_text(const ProgramRecord& program);
/// "Tue 05 Jan 14:32:10"
std::string moment_text(const Run& run, Seconds moment);

}  // namespace twinrack
