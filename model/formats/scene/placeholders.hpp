#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "model/base/calendar.hpp"
#include "model/commands/command_line.hpp"
#include "model/formats/field.hpp"

namespace twinrack {

/// What braces stand for in a scene's commands: "{prep}" for that job's id, and "{t+420}" for a date.
class Placeholders {
public:
  explicit Placeholders(Calendar calendar) : calendar_(calendar) {}

  void add_job(const std::string& name, std::int64_t id);

  /// A command line, or a list of its parts, as words with the placeholders filled in. Throws InputError.
  Words words_of(const Field& command) const;

private:
  std::optional<std::string> value_of(std::string_view name, const Field& command) const;
  std::string fill(std::string_view word, const Field& command) const;

  Calendar calendar_;
  /// Nothing for a name that several jobs have.
  std::map<std::string, std::optional<std::int64_t>, std::less<>> ids_;
};

}  // namespace twinrack
