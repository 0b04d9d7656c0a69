#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/live/habits.hpp"
#include "model/live/reading/observation.hpp"
#include "model/run/scene.hpp"

/// An observation as an ordinary scene.
namespace twinrack::live {

/// The first line of a snapshot.
inline constexpr std::string_view snapshot_mark = "# Written by twinrack attach, which may replace this file.";

/// Time 0 is `origin`: `observation.now`, or an earlier moment to have the real past since then in the scene too.
/// Each job runs for the median of its like.
Document snapshot_of(const Observation& observation, const Habits& habits, Seconds origin);

/// As a file, with a line for each job.
std::string snapshot_yaml(Document snapshot);

/// `settings` are as for --set. Throws InputError.
Scene load_snapshot(Document snapshot, const std::vector<std::string>& settings = {});

}  // namespace twinrack::live
