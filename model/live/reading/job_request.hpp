#pragma once

#include "model/commands/command_line.hpp"
#include "model/live/reading/record.hpp"

namespace twinrack::live {

/// The options of an sbatch that asks for what a record of `scontrol show job` shows: resources, and how to treat it.
Words request_of(const Record& job, bool has_started);

/// What the job was given, or if it has not started what it asks for.
Tres tres_of(const Record& job);

}  // namespace twinrack::live
