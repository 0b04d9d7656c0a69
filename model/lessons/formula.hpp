#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/lessons/figures.hpp"

/// Conditions on figures, and texts with figures in them. Names and units are checked when they are read.
namespace twinrack::lessons {

/// The names that a lesson has given to jobs so far.
using JobNames = std::vector<std::string>;

/// Such as "wide.cpus = 8 and wide.elapsed < narrow.elapsed / 2".
struct Condition {
  std::string source;
  std::function<bool(const Observation&)> holds;
};

/// Such as "It took {wide.elapsed}, or {narrow.elapsed / wide.elapsed} times less."
struct Prose {
  std::vector<std::function<std::string(const Observation&)>> parts;

  bool empty() const { return parts.empty(); }
  std::string filled_in(const Observation& seen) const;
};

/// These throw InputError.
Condition read_condition(std::string_view text, const JobNames& names, Location where);
Prose read_prose(std::string_view text, const JobNames& names, Location where);

}  // namespace twinrack::lessons
