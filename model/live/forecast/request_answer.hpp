#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/commands/sbatch.hpp"
#include "model/live/forecast/futures.hpp"

/// "When would this sbatch start, and would a smaller request finish sooner?"
namespace twinrack::live {

struct Request {
  Words options;  ///< What would follow `sbatch`.
  Symbol user;
  std::optional<Seconds> runtime;  ///< Without it, what the user's jobs usually take of their limit.
  ScriptReader read_script;
};

struct RequestAnswer {
  struct Variant {
    Words changes;  ///< Options to add to the request; none for the request itself.
    Seconds runtime;
    std::string refusal;           ///< Slurm's error, if it would not take the job.
    Symbol reason;                 ///< Why it last waits, by time limits.
    Estimate<Seconds> start, end;  ///< For an array, of its first and of its last task.
  };

  /// The request first. A smaller one is assumed to take the same CPU time, so half the size takes twice as long.
  std::vector<Variant> variants;
  /// The one that likely ends first. Only a gain of over a minute counts.
  std::size_t best = 0;
  Seconds horizon;
};

RequestAnswer answer_request(const Request& request, const Scene& snapshot, const Habits& habits, const Effort& effort);

}  // namespace twinrack::live
