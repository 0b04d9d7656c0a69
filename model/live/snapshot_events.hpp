#pragma once

#include <string>

#include "model/live/reading/observation.hpp"

namespace twinrack::live {

/// The admin's commands that put nodes, reservations and suspended jobs as they were seen: a list for a scene.
Document snapshot_events(const Observation& observation, Seconds origin);

/// Words as a scene takes them. Braces would stand for a job's id there, so they become parentheses.
std::string command_text(const Words& words);

}  // namespace twinrack::live
