#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/gui/cluster_frame.hpp"

/// The window's words for what it shows. All of it is plain text; in a longer one the first line is the title.
namespace twinrack::gui {

/// "Tue 14:32".
std::string clock_text(const Run& run, Seconds moment);
/// "1,234".
std::string grouped(long long count);

/// "4 GPUs" or "128 CPUs".
std::string size_text(const Attempt& job);
/// "64 cores, 512 GB, 8 GPUs".
std::string hardware_text(const Cluster& cluster, const NodeGroup& group);
std::string fabric_text(const Fabric& fabric);
std::string storage_text(const Storage& storage);

std::string describe_job(const Playback& playback, AttemptId id, Seconds now);
std::string describe_node(const Playback& playback, const ClusterFrame& frame, NodeId node);
std::string describe_group(const Cluster& cluster, int group, long long node_count);
std::string describe_owner(std::string_view name, const OwnerLoad& load);
/// What one of Slurm's reason codes means.
std::string describe_reason(const WaitCount& count);
/// The whole picture in one sentence, for a screen reader.
std::string describe_cluster(const Playback& playback, const ClusterFrame& frame);

/// What the picture leaves out: jobs that were not simulated or were rejected, refused commands, and the run's notes.
std::vector<std::string> run_notes(const Run& run);

}  // namespace twinrack::gui
