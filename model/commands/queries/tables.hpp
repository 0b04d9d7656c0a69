#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/commands/command_line.hpp"

/// The two ways in which Slurm's commands lay out a table, and what their options have in common.
namespace twinrack {

class QueryOptions {
public:
  /// Throws CommandError, in the name of `command`.
  QueryOptions(std::string_view command, std::span<const std::string> words, std::span<const OptionSpec> known);

  bool has(std::string_view name) const { return value(name).has_value(); }
  /// The last that was given.
  std::optional<std::string> value(std::string_view name) const;
  /// All that were given, as one list.
  std::string list(std::string_view name) const;
  /// Whether the option is missing, or has `item` in its list.
  bool allows(std::string_view name, std::string_view item) const;
  const Words& operands() const { return given_.operands; }

private:
  Arguments given_;
};

/// A format such as "%.18i %9P", as squeue, sinfo and sprio take it.
class LetterFormat {
public:
  struct Column {
    std::string before;
    char letter = 0;
    std::size_t width = 0;  ///< 0 for what it takes.
    bool to_right = false;
    bool may_overflow = false;  ///< Other values, and all headers, are cut to the width.
  };

  /// `headers` has a word for each letter, such as "iJOBID PPARTITION". Throws CommandError for any other letter.
  LetterFormat(std::string_view command, std::string_view format, std::string_view headers);

  std::vector<Column>& columns() { return columns_; }
  std::string header() const;
  std::string line(const std::function<std::string(char letter)>& cell, bool is_header = false) const;

private:
  std::vector<Column> columns_;
  std::string end_;
  std::string_view headers_;
};

/// A list such as "JobID,JobName%30", as sacct, sshare and sacctmgr take it.
class FieldFormat {
public:
  struct Field {
    std::string_view name;
    int width = 10;  ///< Negative for text on the left.
  };

  /// Heeds --parsable, --parsable2, --delimiter and --noheader. A name may be cut short, and stands for the first that
  /// starts so. Throws CommandError.
  FieldFormat(std::string_view command, std::string_view list, std::span<const Field> known,
              const QueryOptions& options);

  std::string header() const;
  /// `field` is an index into `known`.
  std::string line(const std::function<std::string(std::size_t field)>& cell) const;

private:
  std::span<const Field> known_;
  std::vector<std::pair<std::size_t, int>> columns_;  ///< With their widths.
  std::string delimiter_;                             ///< Empty for aligned columns.
  bool ends_with_delimiter_, has_header_;
};

}  // namespace twinrack
