#pragma once

#include "model/formats/output_buffer.hpp"
#include "model/run/run.hpp"

namespace twinrack {

/// One row for each attempt, as RFC 4180 has it but with "\n" line ends. docs/runs.md lists the columns.
void write_jobs_csv(const Run& run, const Sink& sink);

}  // namespace twinrack
