#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/commands/shell/shell.hpp"

/// What a lesson can find out about the cluster, by names such as `wide.elapsed`. docs/teaching.md lists them.
namespace twinrack::lessons {

enum class Unit : std::uint8_t { Number, Share, Time, Moment, Memory, Text };

/// Times and moments are in seconds, and memory in MB. A figure of a job that does not exist is NaN, or empty.
struct Value {
  double number = 0;
  std::string text;
};

/// By the name that a lesson gives them, the ids of one or more jobs.
using NamedJobs = std::map<std::string, std::set<std::int64_t>, std::less<>>;

struct Observation {
  const Shell& shell;
  const NamedJobs& jobs;
  std::string_view printed;  ///< What the terminal has shown during the step.
  Seconds began;             ///< The step.
};

struct Figure {
  Unit unit = Unit::Number;
  std::function<Value(const Observation&)> read;
  std::vector<std::string_view> words;  ///< Of text: all that it can be, where those are few.
};

/// `subject` is "shell", "cluster", or a name for jobs. Throws InputError if it has no such figure.
Figure find_figure(std::string_view subject, std::string_view name, Location where);

/// Stands in a text for a figure that has no value.
inline constexpr std::string_view unknown_figure = "(unknown)";
std::string format_figure(const Value& value, Unit unit, Calendar calendar);

}  // namespace twinrack::lessons
