#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/formats/text_file.hpp"
#include "model/workload/workload.hpp"

namespace twinrack {

/// What was understood of an SWF or sacct file.
struct JobLog {
  struct Machine {
    std::string name;
    int nodes = 0;
    int cpus_per_node = 0;
  };

  std::string format;        ///< For people: "SWF", "sacct -P"...
  std::int64_t records = 0;  ///< Job records read; an unexpanded range of array tasks is one.
  std::int64_t steps = 0;
  Workload workload;
  std::optional<Machine> machine;  ///< From an SWF header.
  /// Empty if the log can be replayed. Otherwise the missing columns, and the sacct command that gives them.
  std::string cannot_replay;
  std::vector<std::string> notes;
};

/// Reads either format, told apart by content. `columns` names those of a sacct file that has no header. It
/// reads on through the file's `rest`, so that a log takes the memory of its jobs and not that of its text.
JobLog read_job_log(const TextFile& file, const std::vector<std::string>& columns = {});

}  // namespace twinrack
