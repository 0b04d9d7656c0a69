#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/commands/queries/queries.hpp"

/// The two ways in which Slurm's commands lay out a table, and what their options have in common.
namespace twinrack {

class QueryOptions {
public:
  /// Throws CommandError.
  QueryOptions(const Query& query, std::span<const OptionSpec> known);

  bool has(std::string_view name) const { return value(name).has_value(); }
  /// The last that was given.
  std::optional<std::string> value(std::string_view name) const;
  /// All that were given, as one list.
  std::string list(std::string_view name) const;
  /// Whether the option is missing, or has `item` in its list.
  bool allows(std::string_view name, std::string_view item) const;
  std::string_view command() const { return command_; }
  const Words& operands() const { return given_.operands; }

  /// Throws CommandError with "COMMAND: error: CAUSE".
  [[noreturn]] void refuse(std::string_view cause) const;
  /// Counts what is printed against the query's `most_text`.
  void take_room(std::size_t size) const;

private:
  std::string_view command_;
  Arguments given_;
  mutable std::size_t room_;
};

/// What --long puts above the header of squeue and sinfo.
std::string date_line(const QueryOptions& options, const Query& query);

/// A format such as "%.18i %9P", as squeue, sinfo and sprio take it.
class LetterFormat {
public:
  struct Column {
    std::string before;
    char letter = 0;
    std::string_view header;
    std::size_t width = 0;  ///< 0 for what it takes.
    bool to_right = false;
    bool may_overflow = false;  ///< Other values, and all headers, are cut to the width.
  };

  /// `headers` has a word for each letter, such as "iJOBID PPARTITION". Throws CommandError for any other letter.
  LetterFormat(const QueryOptions& options, std::string_view format, std::string_view headers);
  /// From a list such as "JobID:8,Name:.20|", as `squeue -O` takes it. `names` has a word such as "iJobID" for each
  /// field.
  LetterFormat(const QueryOptions& options, std::string_view list, std::string_view headers, std::string_view names);

  std::vector<Column>& columns() { return columns_; }
  /// Nothing with --noheader.
  std::string header() const;
  std::string line(const std::function<std::string(char letter)>& cell) const;

private:
  void add_column(char letter, std::string_view size, std::string_view headers);

  const QueryOptions& options_;
  std::vector<Column> columns_;
  std::string end_;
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
  FieldFormat(const QueryOptions& options, std::string_view list, std::span<const Field> known);

  std::string header() const;
  /// `field` is an index into `known`.
  std::string line(const std::function<std::string(std::size_t field)>& cell) const;

private:
  const QueryOptions& options_;
  std::span<const Field> known_;
  std::vector<std::pair<std::size_t, int>> columns_;  ///< With their widths.
  std::string delimiter_;                             ///< Empty for aligned columns.
  bool ends_with_delimiter_;
};

}  // namespace twinrack
