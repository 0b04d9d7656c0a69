#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/gui/core/run_data.hpp"

/// The window's words for what it shows. All of it is plain text; in a longer one the first line is the title.
namespace twinrack::gui {

/// "Tue 14:32".
std::string clock_text(const Run& run, Seconds moment);
/// "1,234".
std::string grouped(long long count);

/// "4 GPUs" or "128 CPUs".
std::string size_text(const Attempt& job);
/// "8 GPUs, 64 cores, 512 GB".
std::string hardware_text(const Cluster& cluster, const NodeGroup& group);

/// How the job stands at that moment.
std::string job_status(const RunData& data, AttemptId id, Seconds now);
std::string describe_job(const RunData& data, AttemptId id, Seconds now);
/// Null if the job has no part of the node.
const Share* share_on(const Playback& playback, AttemptId id, NodeId node);
/// In order of start.
std::vector<AttemptId> jobs_on(const Playback& playback, NodeId node, Seconds now);
std::string describe_node(const Playback& playback, NodeId node, Seconds now);

}  // namespace twinrack::gui
