#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/analysis/playback.hpp"
#include "model/analysis/runtime_causes.hpp"

namespace twinrack {

/// One thing that kept a job waiting.
struct Cause {
  std::string_view kind;      ///< A word for programs, such as "memory". docs/commands.md lists them.
  std::string_view headline;  ///< Completes "it waited ...".
  Seconds duration;           ///< In all, within its stretch.
  std::string text;           ///< Whole sentences. Figures are those at the start of its longest spell.
  std::vector<AttemptId> blockers;
};

/// A time for which squeue would have shown one reason.
struct Stretch {
  Interval when;
  Symbol code;
  std::vector<Cause> causes;  ///< The longest first.
};

/// What became of one attempt, and why, in plain sentences.
struct Explanation {
  AttemptId attempt = no_attempt;
  std::string summary;
  std::vector<Stretch> stretches;
  std::vector<PrioritySample> priorities;  ///< On joining the queue and at the start. None without priority weights.
  std::vector<std::string> course;         ///< From its start to its end.
  std::optional<ProgramRecord> program;
  std::vector<RuntimePart> runtime;
};

Explanation explain(const Playback& playback, AttemptId attempt);

/// They add up to the priority, so nice is negated.
std::array<std::pair<const char*, float>, 8> named_parts(const PriorityParts& parts);

/// The attempts that `job` names: an id or a name. For a whole array, those of the task that waited longest.
/// Throws InputError if there is no such job, or if the name is that of several.
std::vector<AttemptId> find_attempts(const Run& run, std::string_view job);

}  // namespace twinrack
