#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/workload/job.hpp"

namespace twinrack {

struct Dependency {
  enum class Kind : std::uint8_t { After, AfterAny, AfterOk, AfterNotOk, AfterCorr, Singleton };
  struct Condition {
    Kind kind = Kind::AfterAny;
    JobId job;      ///< Without a task, the whole of an array.
    Seconds delay;  ///< after:12+5
  };

  std::vector<Condition> conditions;
  bool any_suffices = false;  ///< Joined by "?" and not ",".
};

/// "afterok:12:13,singleton". Nothing if Slurm would answer "Job dependency problem".
std::optional<Dependency> parse_dependency(std::string_view text);
/// In sbatch's syntax.
std::string to_string(const Dependency& dependency);

}  // namespace twinrack
