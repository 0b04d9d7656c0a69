#pragma once

#include <cstdint>

namespace twinrack {

/// An index into the workload's jobs.
using JobIndex = int;

/// What the scheduler wants done to a job's program.
struct Decision {
  enum class Kind : std::uint8_t { Start, Kill, Suspend, Resume };
  Kind kind = Kind::Start;
  JobIndex job = 0;
  int attempt = -1;  ///< For Start: an index into History::attempts.
};

}  // namespace twinrack
